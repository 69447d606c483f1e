// Strings always go in as text nodes, so nothing that a person or the bot wrote can become markup.
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

export const byId = (id) => document.getElementById(id);

export const fullName = (user) => [user.first_name, user.last_name].filter(Boolean).join(" ");

export const tint = (user) => `tint-${user.id % 7}`;

export function avatar(user) {
  const initial = [...user.first_name.trim()][0] ?? "";
  return element("span", { className: `avatar ${tint(user)}`, ariaHidden: "true" }, initial);
}

const drawn = new WeakMap();

// Redraws a node only when its data changed: a button replaced under the pointer would lose its click.
export function draw(node, data, children) {
  const signature = JSON.stringify(data);
  if (drawn.get(node) === signature) return;
  drawn.set(node, signature);
  node.replaceChildren(...children().filter(Boolean));
}

// Gives each key one child for as long as it is wanted. New ones go last, and none is ever moved.
export function keep(parent, keys, create) {
  const nodes = new Map([...parent.querySelectorAll(":scope > [data-key]")].map((n) => [n.dataset.key, n]));
  for (const [key, node] of nodes) if (!keys.includes(key)) node.remove();
  return keys.map((key, index) => {
    const node = nodes.get(key) ?? parent.appendChild(create(index));
    node.dataset.key = key;
    return node;
  });
}
