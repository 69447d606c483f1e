// The room's screen: what the server sent, plus what only this device knows (picks and marks).
import { $, DOUBLE_TAP, all, paint, toast, whenUntouched } from "./dom.js";
import { showRole } from "./role.js";
import { insist } from "./server.js";
import { buzz } from "./telegram.js";
import { narrate } from "./voice.js";

const HUNCHES = ["", "trust", "suspect"];

let state = {};
let picks = [];
let asked;
let noted;
let hunches = {};
let deadline;
let shownNews;

export function clearTable(room) {
  [state, picks, asked, noted] = [{ room }, [], null, null];
  shownNews = null;
  hunches = remembered()[room] ?? {};
  showRole(false);
}

export function update(message) {
  const { room } = state;
  deadline = message.seconds_left === undefined ? null : performance.now() + 1000 * message.seconds_left;
  // Secrets come and go at once, whatever is being touched.
  if ("#secret" in message) paint({ "#secret": message["#secret"] });
  whenUntouched(() => {
    if (state.room !== room) return;
    const focused = $("#dock").contains(document.activeElement);
    Object.assign(state, message);
    paint(message);
    if (message.marks || "#seats" in message) state.marks.forEach((html, seat) => paint({ [`#marks-${seat}`]: html }));
    if (focused && document.activeElement === document.body) $("#dock").focus();
    decorate();
    narrate(room);
  });
}

function decorate() {
  const { classList, dataset } = document.body;
  const seated = Number.isInteger(state.seat);
  Object.assign(dataset, { status: state.status, version: state.version });
  classList.toggle("host", seated && state.seat === state.host);
  const prompt = $("[data-prompt]");
  const offered = JSON.parse(prompt?.dataset.seats ?? "[]");
  const fresh = prompt && prompt.dataset.prompt !== asked;
  if (fresh) picks = [];
  asked = prompt?.dataset.prompt;
  classList.toggle("asked", Boolean(prompt));
  classList.toggle("picking", offered.length > 0);
  prompt?.classList.toggle("noted", noted === asked);
  for (const row of all("#seats [data-seat]")) {
    const seat = Number(row.dataset.seat);
    const button = $(".seat", row);
    row.classList.toggle("me", seat === state.seat);
    row.classList.toggle("on-team", state.team.includes(seat));
    row.classList.toggle("awaited", state.awaited.includes(seat));
    row.dataset.mark = hunches[seat] ?? "";
    button.disabled = !offered.includes(seat);
    if (button.disabled) button.removeAttribute("aria-pressed");
    else button.setAttribute("aria-pressed", picks.includes(seat));
  }
  if ($("[data-confirm]")) $("[data-confirm]").disabled = picks.length !== Number(prompt.dataset.pick);
  if ($("#picked")) $("#picked").textContent = picks.length;
  showRole(!$("#secret").hidden && Boolean($("[data-peek]")));
  countDown();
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

export async function answer(choice = picks) {
  const dock = $("#dock");
  if (dock.hasAttribute("aria-disabled")) return;
  const { prompt, send } = $("[data-prompt]").dataset;
  // The second half of a double tap must not answer the next prompt.
  const settled = new Promise((resolve) => setTimeout(resolve, DOUBLE_TAP));
  dock.setAttribute("aria-disabled", true);
  buzz();
  try {
    await insist(`rooms/${state.room}/${send}`, "POST", { prompt, choice }, toast);
    noted = prompt;
    decorate();
  } catch (error) {
    // A repeat of a move that did arrive is stale too, and the screen is about to show as much.
    if (error.status !== 409 || error.late) toast(error.message);
  }
  await settled;
  dock.removeAttribute("aria-disabled");
}

// A web view may refuse storage; marks then last until the page closes.
function remembered() {
  try {
    return JSON.parse(localStorage.hunches);
  } catch {
    return {};
  }
}

export function cycleHunch(seat) {
  hunches[seat] = HUNCHES[(HUNCHES.indexOf(hunches[seat] ?? "") + 1) % HUNCHES.length];
  decorate();
  try {
    const recent = Object.entries(remembered()).slice(-20);
    localStorage.hunches = JSON.stringify({ ...Object.fromEntries(recent), [state.room]: hunches });
  } catch {
    // As above.
  }
}

function countDown() {
  const timer = $("#timer");
  timer.hidden = !deadline;
  if (!deadline) return;
  const left = Math.max(0, Math.ceil((deadline - performance.now()) / 1000));
  const parts = [Math.floor(left / 3600), Math.floor(left / 60) % 60, left % 60].slice(left < 3600 ? 1 : 0);
  timer.textContent = parts.map((part, index) => String(part).padStart(index ? 2 : 1, "0")).join(":");
  timer.classList.toggle("late", left <= 15);
}

setInterval(countDown, 500);
