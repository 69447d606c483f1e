// The room's screen: what the server sent, plus what only this device knows (picks, and answers on their way).
import { paintBoard, setTimer } from "./board.js";
import { $, all, paint, digits } from "./dom.js";
import { followMarks, showMarks } from "./marks.js";
import { me } from "./me.js";
import { outbox } from "./outbox.js";
import { showRole } from "./role.js";
import { whenUntouched } from "./taps.js";
import { buzz } from "./telegram.js";
import { narrate } from "./voice.js";

let state = {};
let picks = [];
let asked;
let noted;
let shownNews;

export function clearTable(room) {
  [state, picks, asked, noted] = [{ room }, [], null, null];
  shownNews = null;
  setTimer({});
  showRole(false);
  document.body.classList.remove("looked");
}

export function update(message) {
  setTimer(message);
  // Secrets come and go at once, whatever is being touched.
  if ("#secret" in message) paint({ "#secret": message["#secret"] });
  if (message.private_marks) showMarks(message.private_marks);
  change(() => {
    paintBoard(state, message);
    // The page speaks as someone only while it shows their screen.
    me.token = state.token;
    followMarks(state.between ? null : state.room, state.token);
  });
}

export function change(work) {
  const { room } = state;
  whenUntouched(() => {
    if (!room || state.room !== room) return;
    const focused = $("#dock").contains(document.activeElement) && document.activeElement;
    work?.();
    decorate();
    if (focused && (!focused.isConnected || focused.closest(".sending"))) $("#dock").focus();
    narrate(room);
  });
}

// An answer is on its way until the screen has the version that holds it.
function isSending() {
  const here = [...outbox].filter(({ room, token }) => room === state.room && token === state.token);
  for (const answer of here.filter(({ version }) => version <= state.version)) {
    outbox.delete(answer);
    noted = answer.prompt;
  }
  return here.some((answer) => outbox.has(answer) && answer.prompt === asked);
}

function decorate() {
  const { classList } = document.body;
  classList.toggle("host", state.hosting);
  classList.toggle("between", state.between);
  const prompt = $("[data-prompt]");
  const fresh = prompt && prompt.dataset.prompt !== asked;
  if (fresh) picks = [];
  asked = prompt?.dataset.prompt;
  const sending = isSending();
  const offered = prompt && !sending ? JSON.parse(prompt.dataset.seats) : [];
  classList.toggle("asked", Boolean(prompt));
  classList.toggle("picking", offered.length > 0);
  prompt?.classList.toggle("sending", sending);
  prompt?.classList.toggle("noted", noted === asked);
  for (const row of all("#seats [data-seat]")) {
    const seat = Number(row.dataset.seat);
    const button = $(".seat", row);
    row.classList.toggle("me", state.mine.includes(seat));
    button.disabled = !offered.includes(seat);
    if (button.disabled) button.removeAttribute("aria-pressed");
    else button.setAttribute("aria-pressed", picks.includes(seat));
  }
  if ($("[data-confirm]")) $("[data-confirm]").disabled = picks.length !== Number(prompt.dataset.pick);
  if ($("#picked")) $("#picked").textContent = digits(picks.length);
  showRole(!$("#secret").hidden && Boolean($("[data-peek]")));
  showMarks();
  if (fresh) buzz("medium");
  bringIntoView(fresh && offered.length > 0);
}

// A new result is at the top, and a pick needs some seats above the foot; a long table may hide either.
function bringIntoView(picking) {
  const newest = $("#news [data-key]")?.dataset.key;
  const news = newest !== shownNews;
  shownNews = newest;
  if ($("#room").hidden) return;
  if (news) scrollTo(0, 0);
  if (!picking) return;
  const top = (selector) => $(selector).getBoundingClientRect().top;
  const hidden = Math.min(top(".seat:enabled") + 150 - top("#foot"), news ? top("#news") - 8 : Infinity);
  if (hidden > 0) scrollBy(0, hidden);
}

export function pickSeat(seat) {
  const wanted = Number($("[data-prompt]").dataset.pick);
  picks = picks.includes(seat) ? picks.filter((other) => other !== seat) : [...picks, seat].slice(-wanted);
  buzz();
  decorate();
}

// The answer is one option's button, or else the picked seats.
export async function answer(device, button) {
  const { prompt, kind, send: path } = $("[data-prompt]").dataset;
  if (isSending()) return;
  const choice = button ? [JSON.parse(button.dataset.option)] : picks;
  const place = kind === "card" ? all("[data-option]").indexOf(button) : undefined;
  const delivered = device.send({ room: state.room, token: state.token, prompt, path, choice, place });
  buzz();
  change(() => (noted = null));
  await delivered;
  change();
}
