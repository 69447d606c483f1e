export const $ = (selector, root = document) => root.querySelector(selector);
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];

const sameThing = (a, b) => a.nodeName === b.nodeName && a.dataset?.key === b.dataset?.key;

// Elements that stay keep their focus and scroll position, and don't play their animation again.
function morph(parent, model) {
  let old = parent.firstChild;
  for (const fresh of [...model.childNodes]) {
    let match = old;
    while (match && !sameThing(match, fresh)) match = fresh.dataset?.key ? match.nextSibling : null;
    if (!match) {
      parent.insertBefore(fresh, old);
      continue;
    }
    // Moving the match itself would take the focus from it, so what stands before it goes to the end.
    while (old !== match) {
      const passed = old;
      old = old.nextSibling;
      parent.append(passed);
    }
    old = match.nextSibling;
    if (!fresh.attributes) match.nodeValue = fresh.nodeValue;
    else if (!fresh.hasAttribute("data-own")) {
      for (const name of match.getAttributeNames()) {
        if (name !== "open" && !fresh.hasAttribute(name)) match.removeAttribute(name);
      }
      for (const { name, value } of fresh.attributes) {
        if (match.getAttribute(name) !== value) match.setAttribute(name, value);
      }
      morph(match, fresh);
    }
  }
  while (old?.nextSibling) old.nextSibling.remove();
  old?.remove();
}

// Members named "#id" are regions of the page.
export function paint(message) {
  const root = document.documentElement;
  if (message.language) [root.lang, root.dir] = [message.language, message.direction ?? root.dir];
  for (const [name, html] of Object.entries(message)) {
    if (name[0] !== "#") continue;
    const model = document.createElement("template");
    model.innerHTML = html;
    morph($(name), model.content);
    // Nobody can scroll a shared screen, so its ledger stays at the newest column.
    if (name === "#ledger") $("#ledger .scroll")?.scrollTo(root.dir === "rtl" ? -1e4 : 1e4, 0);
  }
}

let pressed = false;
const postponed = [];

// Nothing moves while a finger is on a button: the change waits until the tap is over.
export function whenUntouched(change) {
  if (pressed || postponed.length) postponed.push(change);
  else change();
}

function release() {
  pressed = false;
  while (postponed.length && !pressed) postponed.shift()();
}

let lifting;
addEventListener("pointerdown", ({ target }) => {
  clearTimeout(lifting);
  pressed = Boolean(target.closest("button:not([data-peek]), a, summary"));
  if (!pressed) release();
});
// A touch's click comes a little after the finger lifts.
addEventListener("pointerup", () => (lifting = setTimeout(release, 150)));
for (const type of ["click", "pointercancel", "blur", "contextmenu"]) addEventListener(type, release);

// An action can put another button under the finger. The second half of a double tap isn't meant for that one.
export const DOUBLE_TAP = 300;
const meaning = (target) => JSON.stringify({ ...target.closest("button")?.dataset });
let acted;
let stray = false;
addEventListener("pointerdown", (event) => {
  const { target, timeStamp, pointerType, clientX: x, clientY: y } = event;
  const again = acted && timeStamp - acted.timeStamp < DOUBLE_TAP && Math.hypot(x - acted.x, y - acted.y) < 20;
  stray = pointerType === "touch" && again && meaning(target) !== acted.meaning;
  if (stray) event.stopImmediatePropagation();
}, true);
addEventListener("click", (event) => {
  const { target, timeStamp, detail, clientX: x, clientY: y } = event;
  // A mouse counts its own double clicks, and a key counts none.
  if (detail && (stray || (detail > 1 && acted && meaning(target) !== acted.meaning))) event.stopImmediatePropagation();
  else acted = target.closest("[data-act], [data-option], [data-confirm]") && { timeStamp, x, y, meaning: meaning(target) };
}, true);

let fading;
export function toast(text) {
  $("#toast").textContent = text;
  clearTimeout(fading);
  fading = setTimeout(() => ($("#toast").textContent = ""), 6000);
}
