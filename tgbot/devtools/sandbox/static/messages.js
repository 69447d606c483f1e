import { avatar, byId, draw, element, fullName, keep, tint } from "./dom.js";

const TAGS = {
  bold: "b",
  italic: "i",
  underline: "u",
  strikethrough: "s",
  code: "code",
  pre: "pre",
  blockquote: "blockquote",
  expandable_blockquote: "blockquote",
};

function wrap(entity, text, actions) {
  if (entity.type === "bot_command") {
    return element("button", { className: "link", onclick: () => actions.say(text) });
  }
  if (entity.type === "url" || entity.type === "text_link") {
    return element("button", { className: "link", onclick: () => actions.follow(entity.url ?? text) });
  }
  if (entity.type === "spoiler") return element("span", { className: "spoiler", tabIndex: 0 });
  return element(TAGS[entity.type] ?? "span", { className: entity.type });
}

// Entities come outermost first, and their UTF-16 offsets are JavaScript's own string indices.
function formatted(text, entities, actions, from = 0, to = text.length) {
  const parts = [];
  while (entities.length && entities[0].offset < to) {
    const entity = entities.shift();
    const end = Math.min(entity.offset + entity.length, to);
    const node = wrap(entity, text.slice(entity.offset, end), actions);
    node.append(...formatted(text, entities, actions, entity.offset, end));
    parts.push(text.slice(from, entity.offset), node);
    from = end;
  }
  return [...parts, text.slice(from, to)];
}

function attachment(message) {
  const address = `/page/file?chat=${message.chat.id}&message=${message.message_id}`;
  if (message.photo) return element("img", { src: address, alt: "Photo" });
  const name = message.document?.file_name;
  return name && element("a", { className: "document", href: address, download: name }, name);
}

function bubble(message, actions) {
  const entities = [...(message.entities ?? message.caption_entities ?? [])];
  const time = new Date(message.date * 1000).toLocaleTimeString([], { hour: "numeric", minute: "2-digit" });
  const quoted = message.reply_to_message;
  return [
    element("bdi", { className: `sender ${tint(message.from)}` }, fullName(message.from)),
    quoted?.text && element("blockquote", { className: "quoted", dir: "auto" }, quoted.text),
    attachment(message),
    element("div", { className: "text" }, ...formatted(message.text ?? message.caption ?? "", entities, actions)),
    element("small", {}, message.edit_date ? `edited ${time}` : time),
  ];
}

function key(message, button, actions) {
  const className = `${button.style ?? ""} ${button.callback_data ? "" : "opens"}`;
  const node = element("button", { className }, button.text);
  node.onclick = async () => {
    node.ariaBusy = "true";
    await actions.tap(message, button);
    node.ariaBusy = null;
  };
  return node;
}

function serviceLine(message) {
  if (message.new_chat_members) return `${fullName(message.new_chat_members[0])} joined the group`;
  if (message.left_chat_member) return `${fullName(message.left_chat_member)} left the group`;
  return message.text || message.photo || message.document ? null : "The group was changed";
}

function frame(message, me) {
  const line = serviceLine(message);
  if (line) return element("p", { className: "service" }, line);
  const parts = ["bubble", "keyboard"].map((className) => element("div", { className }));
  const className = message.from.id === me ? "message own" : "message";
  return element("div", { className }, avatar(message.from), element("div", { className: "body" }, ...parts));
}

export function showMessages(messages, me, actions) {
  const list = byId("messages");
  const keys = messages.map((message) => `${me}:${message.chat.id}:${message.message_id}`);
  keep(list, keys, (index) => frame(messages[index], me)).forEach((node, index) => {
    const { reply_markup: markup, ...message } = messages[index];
    if (serviceLine(message)) return;
    const rows = markup?.inline_keyboard ?? [];
    draw(node.querySelector(".bubble"), message, () => bubble(message, actions));
    draw(node.querySelector(".keyboard"), rows, () =>
      rows.map((row) => element("div", {}, ...row.map((button) => key(message, button, actions)))),
    );
  });
}

// Follows the newest message, unless the reader has scrolled up.
export function followNewest() {
  const list = byId("messages");
  let top = 0;
  let following = true;
  const follow = () => following && list.scrollTo(0, list.scrollHeight);
  list.onscroll = () => {
    const atEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 40;
    following = atEnd || (following && list.scrollTop >= top);
    top = list.scrollTop;
  };
  new MutationObserver(follow).observe(list, { childList: true, subtree: true });
  new ResizeObserver(follow).observe(list);
  list.addEventListener("load", follow, true);
  return () => {
    following = true;
    top = 0;
    follow();
  };
}
