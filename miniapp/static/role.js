// The role shows only while its button is held. A keyboard or a screen reader can't hold, so they toggle it.
import { $ } from "./dom.js";

let held = false;

let whenShown;
export const onRoleShown = (action) => (whenShown = action);

export function showRole(shown) {
  $("#secret").hidden = !shown;
  $("[data-peek]")?.setAttribute("aria-expanded", shown);
  if (!shown) return;
  document.body.classList.add("looked");
  whenShown?.();
}

// A screen reader's double tap comes as a pointer with no size, or on Android as a mouse with no pressure.
const isReal = ({ width, height, pointerType, pressure }) =>
  width * height > 0 && !(pointerType === "mouse" && !pressure && /Android/.test(navigator.userAgent));

addEventListener("pointerdown", (event) => {
  const onButton = Boolean(event.target.closest("[data-peek]"));
  held = onButton && isReal(event);
  if (held || !onButton) showRole(held);
});
addEventListener("click", ({ target }) => {
  if (!held && target.closest("[data-peek]")) showRole($("#secret").hidden);
  held = false;
});
addEventListener("keydown", () => (held = !$("#secret").hidden && held));
for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => held && showRole(false));
addEventListener("contextmenu", (event) => held && event.preventDefault());
addEventListener("blur", () => showRole(false));
document.addEventListener("visibilitychange", () => showRole(false));
