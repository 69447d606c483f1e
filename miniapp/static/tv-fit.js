// Nobody can scroll a television, so a box with too much in it gets smaller type until it all shows.
import { all } from "./dom.js";

// Each of these has its type sized by `--fit` in shared.css. The alerts come first, as they take room from the rest.
const BOXES = ["#alerts", "#talk", "#track", "#news", "#ledger", "#lobby > .panel", ".seat", "#now", "#voice", "#controls"];
const SMALLEST = 0.5;
const PRECISION = 0.02;

// A set lays a page out slowly, so each box is measured again only when what it depends on has changed.
const measured = new WeakMap();
const dependencies = (box) => [box.outerHTML, box.offsetWidth, box.offsetHeight, box.parentNode.className, document.body.className].join();

function fitsAt(box, scale) {
  box.style.setProperty("--fit", scale);
  // From right to left, old Chromium leaves a table that is too wide out of `scrollWidth`.
  const tablesFit = all("table", box).every((table) => table.offsetWidth <= table.parentNode.clientWidth);
  return tablesFit && box.scrollHeight <= box.clientHeight && box.scrollWidth <= box.clientWidth;
}

function shrink(box) {
  if (fitsAt(box, 1)) return;
  let [fitting, tooLarge] = [SMALLEST, 1];
  while (tooLarge - fitting > PRECISION) {
    const between = (fitting + tooLarge) / 2;
    if (fitsAt(box, between)) fitting = between;
    else tooLarge = between;
  }
  box.style.setProperty("--fit", fitting);
}

let frame;
// The work is done once, just before the next picture is drawn.
export function fit() {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(() => {
    for (const box of [].concat(...BOXES.map((selector) => all(selector)))) {
      if (measured.get(box) !== dependencies(box)) shrink(box);
      measured.set(box, dependencies(box));
    }
  });
}
