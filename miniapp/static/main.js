// Which room and page are open, and what each kind of button does.
import { running } from "./browser.js";
import { offerBrowserBack, setAddress } from "./browser-back.js";
import { Device, gather } from "./device.js";
import { $, all, paint, toast } from "./dom.js";
import { sendInvite } from "./invite.js";
import { later } from "./later.js";
import { inTelegram } from "./launch.js";
import { cycleMark, loadMarks } from "./marks.js";
import { clientOf, me } from "./me.js";
import { noteRoom } from "./open-game.js";
import { postLeftOver } from "./outbox.js";
import { scanTelevision, scannedPage, sendCode } from "./pairing.js";
import { onRoleShown, showRole } from "./role.js";
import { Refused } from "./server.js";
import { started } from "./start.js";
import { answer, clearTable, pickSeat, update } from "./table.js";
import { whenUntouched } from "./taps.js";
import { buzz, download, offerBack, onReturn, openLink } from "./telegram.js";
import { hush, toggleVoice } from "./voice.js";

// A browser has the front door where Telegram has the home page.
const HOME = inTelegram ? "home" : "door";

// The people who play here, while a room is open.
let device;
// The pages opened over the room, or instead of one, with the newest last.
let pages = [];
// The newest request for a page, and the newest that has been answered.
let loading = 0;
let settled = 0;
// The room has changed since the newest request for a page.
let outdated = false;
let opener;
// What guests.js exports, once a page has needed it.
let guests;

function arrange() {
  const page = pages.at(-1);
  const canGoBack = pages.length > (device ? 0 : 1) || (!device && page && !page.startsWith(HOME));
  $("#splash").hidden = Boolean(device || page);
  $("#room").hidden = !device || Boolean(page);
  $("#page").hidden = !page;
  $("#foot").hidden = !device;
  document.body.classList.toggle("can-go-back", Boolean(canGoBack));
  document.body.classList.toggle("has-guests", Boolean(device?.people.some(({ token }) => token)));
  document.body.classList.toggle("paging", Boolean(page));
  (inTelegram ? offerBack : offerBrowserBack)(canGoBack ? () => back().catch(complain) : null);
}

const listPeople = () => guests?.fillLists(device?.people ?? []);
const settle = (ticket) => (settled = Math.max(settled, ticket));

// `fetched` is the newest page's content, if that is here already.
async function load(stack, fresh = true, fetched = undefined) {
  const ticket = ++loading;
  outdated = false;
  const styles = stack.some((name) => !name.startsWith("door")) && later("reports.css");
  const page = fetched ?? (stack.length ? await me.call(`pages/${stack.at(-1)}`).finally(() => settle(ticket)) : {});
  if (page["#page"]?.includes("data-guests")) guests ??= await later("guests.js");
  if (styles) await styles;
  settle(ticket);
  whenUntouched(() => {
    if (ticket !== loading) return;
    if (fresh) $("#page").replaceChildren();
    pages = stack;
    paint(page);
    listPeople();
    arrange();
    keepPageLive();
    if (!fresh) return;
    $("dialog").close();
    // Cards turn over as they are played, not each time that the room comes into view.
    for (const animation of document.getAnimations()) animation.finish();
    scrollTo(0, 0);
    (stack.length ? $("#page h1") : opener)?.focus({ preventScroll: true });
  });
}

const back = () => load(pages.length > 1 || device ? pages.slice(0, -1) : [HOME]);

// Nothing of the room stays on a page that may no longer show it, and nothing more is said.
function stop(error) {
  device?.close();
  [device, pages] = [null, []];
  settle(++loading);
  clearTable();
  hush();
  $("dialog").close();
  for (const region of all("#room > div, #room header > *, #page, #secret, #now > *, #dock")) region.replaceChildren();
  $("#refusal").textContent = error.message;
  arrange();
}

// Someone's sign-in no longer opens the room. If they were the last one here, a browser goes back to the invitation.
async function shutOut({ error, token }) {
  const { room, people } = device;
  if (!people.length) {
    stop(error);
    if (inTelegram) return;
    await load([`door/${room}`]).catch(complain);
  }
  explain({ error, token });
}

function explain({ error, token }) {
  whenUntouched(() => guests?.showProblem(error.message, error.reason === "signed_out" && token) || toast(error.message, { untilTapped: true }));
}

function complain(error) {
  toast(error instanceof Refused ? error.message : $("#unanswered").textContent);
}

// Whether the player still wants what a button does, having read its `warning`.
function confirmed(title, warning) {
  const dialog = $("dialog");
  [$("h2", dialog).textContent, $("p", dialog).textContent, dialog.returnValue] = [title, warning, ""];
  whenUntouched(() => dialog.open || dialog.showModal());
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

function heard(message) {
  const { version, status = heard.status, between = heard.between } = message;
  const changedHands = between !== Boolean(heard.between);
  const ended = heard.status === "playing" && status !== "playing";
  outdated ||= version !== heard.version;
  Object.assign(heard, { version, status, between });
  // When a shared phone changes hands, nothing that the last person had open stays.
  if (changedHands) {
    opener = $("#dock");
    load([]);
  }
  update(message);
  whenUntouched(listPeople);
  if (ended && pages.length) load([]);
  else keepPageLive();
}

function keepPageLive() {
  if (outdated && pages.length && $("#page [data-live]") && settled === loading) load(pages, false).catch(complain);
}

// A page may come before something that takes the server a while, such as the coach's lessons.
setInterval(() => {
  if (pages.length && $("#page [data-pending]") && settled === loading) load(pages, false).catch(() => {});
}, 1000);

// A slow phone needs several frames' time to lay a whole table out, so the move's buttons get a frame of their own.
async function showMoveFirst(screen) {
  paint({ language: screen.language, direction: screen.direction, "#step": screen["#step"], "#dock": screen["#dock"] });
  [$("#splash").hidden, $("#foot").hidden] = [true, false];
  document.body.classList.add("asked");
  await new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    // A page that is out of sight gets no frames.
    setTimeout(resolve, 250);
  });
}

// `first` has a screen that has been fetched already.
async function enter(room, first) {
  const gathered = await gather(room, first);
  if (first?.screen?.prompt && !gathered.handover) await showMoveFirst(first.screen);
  device?.close();
  clearTable(room);
  noteRoom(room, gathered.people[0].screen.status);
  device = new Device(gathered, heard, shutOut);
  setAddress(`?room=${room}`);
  pages = [];
  device.show();
  await load([]);
}

// What was typed stays. The page is loaded again, because a refusal often means that the table has moved on.
async function comeIn(path, button) {
  guests.showProblem("");
  try {
    const { room, guest } = await guests.join(path, button);
    if (room !== device?.room || pages.at(-1)?.startsWith("door")) return await enter(room);
    await device.add(guest);
    button.form?.elements[0].focus();
  } catch (error) {
    if (!error.status) throw error;
    explain({ error });
    await load(pages, false);
  }
}

function changeHands(change) {
  if (!device?.handover) return;
  change(device.handover);
  device.show();
}

const putDown = () => changeHands((handover) => handover.putDown());

const BUTTONS = {
  page: (name, button) => {
    const page = name === "home" ? HOME : name;
    if (!pages.length) opener = button;
    return page === pages.at(-1) || load([...pages, page]);
  },
  swap: (page) => load([...pages.slice(0, -1), page], false),
  back,
  table: () => load([]),
  room: (room) => enter(room),
  open: async (path, { dataset }) => {
    const open = (query) => me.call(path + query, "POST", JSON.parse(dataset.body ?? "{}"));
    const { room, title, warning } = await open("?ask");
    if (room || (await confirmed(title, warning))) await enter(room ?? (await open("")).room);
  },
  // The page is loaded again afterwards, or else `then` takes the place of it and of the one that led to it.
  post: async (path, { dataset: { body, warning, then }, title, textContent }) => {
    if (warning && !(await confirmed(title || textContent, warning))) return;
    await me.call(path, "POST", JSON.parse(body));
    await load(then ? [...pages.slice(0, -2), then] : pages, Boolean(then));
  },
  sure: (reply) => whenUntouched(() => $("dialog").close(reply)),
  reload: () => location.reload(),
  act: async (action, { dataset: { value, warning, thenBack }, title, textContent }) => {
    if (warning && !(await confirmed(title || textContent, warning))) return;
    buzz();
    try {
      await me.call(`rooms/${device.room}/actions`, "POST", { action, value });
    } catch (error) {
      if (action !== "join" || error.status !== 422 || !me.token) throw error;
      // A guest whose name is missing, or has been taken, can type one on the invitation.
      await load([`door/${device.room}`]);
      return explain({ error });
    }
    device.poll(true);
    if (thenBack !== undefined) await load([]);
    else if (pages.length) await load(pages, false);
  },
  option: (_, button) => answer(device, button),
  confirm: () => answer(device),
  take: (place) => changeHands((handover) => handover.take(Number(place))),
  done: putDown,
  choose: (reply) => changeHands((handover) => (handover.choosing = reply === "yes")),
  join: comeIn,
  rejoin: (_, { person }) => clientOf(person.token).call(`rooms/${device.room}/actions`, "POST", { action: "join" }).then(() => device.poll()),
  erase: async (_, { erases: token, title, textContent, dataset }) => {
    if (!(await confirmed(title || textContent, dataset.warning))) return;
    await guests.erase(token);
    const error = new Error(dataset.erased);
    if (device?.people.some((person) => person.token === token)) device.drop(token, error);
    else explain({ error });
  },
  talk: (_, button) => BUTTONS.page(`rooms/${device.room}/talk`, button),
  // A statement isn't kept for later as an answer is, because the table will have moved on.
  say: async (statement) => {
    buzz();
    await me.call(`rooms/${device.room}/statements`, "POST", JSON.parse(statement));
    device.poll();
    await load([]);
  },
  hunch: cycleMark,
  pair: (room, button) => sendCode(me, room, button).then(() => enter(room)),
  scan: (_, button) => scanTelevision(button),
  invite: (_, button) => sendInvite(device.room, button),
  speak: (_, button) => toggleVoice(button),
  download: async (path) => download(await me.call(path, "POST")),
  language: async (language) => {
    // The people who share a phone read the same screen between their turns, so they share its language.
    await Promise.all((device?.people ?? [me]).map(({ token }) => clientOf(token).call("me/language", "PUT", { language })));
    await (device ? enter(device.room) : back());
  },
};

document.addEventListener("click", async (event) => {
  const button = event.target.closest("button, a");
  if (!button || button.hasAttribute("aria-busy")) return;
  if (button.href) return button.target && openLink(button.href) && event.preventDefault();
  if (button.matches(".seat")) return pickSeat(Number(button.parentNode.dataset.seat));
  if (button.matches("[data-peek]")) return;
  const kind = Object.keys(BUTTONS).find((name) => name in button.dataset);
  button.setAttribute("aria-busy", true);
  try {
    await BUTTONS[kind](button.dataset[kind], button);
  } catch (error) {
    complain(error);
    listPeople();
  }
  button.removeAttribute("aria-busy");
});

// Enter in a field presses its form's first button, and that is all that it should do.
addEventListener("submit", (event) => event.preventDefault());

addEventListener("keydown", ({ key }) => {
  if (key !== "Escape" || $("dialog").open) return;
  if (!$("#secret").hidden) showRole(false);
  else if (document.body.matches(".can-go-back")) back().catch(complain);
});

// A socket may have died unnoticed while the phone slept or changed networks.
function catchUp() {
  device?.connect();
  if (device) loadMarks();
}
onReturn(catchUp);
// Nobody can tell who picks up a shared phone that was put aside.
onReturn(putDown);
document.addEventListener("visibilitychange", putDown);
onRoleShown(() => device?.handover?.looked() && queueMicrotask(() => device?.show()));
addEventListener("online", catchUp);
addEventListener("offline", () => device?.lost());

running();
try {
  const start = await started;
  if (start.room) await enter(start.room, start);
  if (start.content) await load([start.page], true, start.content);
  else if (scannedPage || start.page) await load([scannedPage || start.page]);
  if (start.refusal) explain(start.refusal);
  for (const delivered of postLeftOver()) delivered.then(() => device?.show());
} catch (error) {
  stop(error);
}
