import { byId, element, fullName, keep } from "./dom.js";

export const darkScheme = matchMedia("(prefers-color-scheme: dark)");

// Telegram's theme parameters, and the variables of this page that supply them.
const THEME = {
  bg_color: "panel",
  section_bg_color: "panel",
  header_bg_color: "panel",
  secondary_bg_color: "ground",
  bottom_bar_bg_color: "ground",
  section_separator_color: "line",
  text_color: "text",
  hint_color: "faint",
  subtitle_text_color: "faint",
  section_header_text_color: "faint",
  link_color: "link",
  accent_text_color: "link",
  button_color: "accent",
  button_text_color: "on-accent",
  destructive_text_color: "danger",
};

function themed(url) {
  const style = getComputedStyle(document.documentElement);
  const colours = Object.entries(THEME).map(([key, name]) => [key, style.getPropertyValue(`--${name}`).trim()]);
  return `${url}&tgWebAppThemeParams=${encodeURIComponent(JSON.stringify(Object.fromEntries(colours)))}`;
}

const phoneName = (person) => (person.first_name === "You" ? "Your phone" : `${fullName(person)}'s phone`);

function phone(person, close) {
  const title = phoneName(person);
  const sandbox = "allow-scripts allow-same-origin allow-forms allow-popups allow-downloads allow-modals";
  const closer = element("button", { ariaLabel: `Close the Mini App: ${title}`, onclick: () => close(person) }, "Close");
  return element(
    "div",
    { className: "phone" },
    element("div", { className: "bar" }, element("bdi", {}, title), closer),
    element("div", { className: "screen" }, element("iframe", { title, sandbox, src: themed(person.phone.url) })),
  );
}

export function showPhones(people, me, close) {
  const others = people.filter((person) => person.phone && person !== me);
  byId("others-switch").hidden = !others.length;
  byId("others-label").textContent = `Show the other phones (${others.length}), secrets and all`;
  byId("no-phone").hidden = Boolean(me.phone);
  byId("no-phone").querySelector("b").textContent = phoneName(me);
  const shown = [...(me.phone ? [me] : []), ...(byId("others").checked ? others : [])];
  const keys = shown.map((person) => `${person.phone.serial}:${darkScheme.matches}`);
  keep(byId("rack"), keys, (index) => phone(shown[index], close)).forEach((node, index) =>
    node.classList.toggle("mine", shown[index] === me),
  );
}
