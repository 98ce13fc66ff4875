// Building the page. Strings only ever become text nodes, so nothing from a document can be markup.

export const byId = (id) => document.getElementById(id);

/** An element. An attribute that is a function listens for that event; null ones, and empty children, are left out. */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name, value);
    else if (value != null) made.setAttribute(name, value);
  }
  made.append(...children.flat(Infinity).filter(Boolean));
  return made;
}

/** A button. `key` finds it again after a redraw, to give it the focus back. */
export const button = (key, attributes, ...children) =>
  element("button", { type: "button", "data-key": key, ...attributes }, ...children);

export const byKey = (key) => document.querySelector(`[data-key="${CSS.escape(key)}"]`);

const drawnFrom = new WeakMap();

/**
 * Make `parent` hold one child for each `[data, build]`. A child whose data is unchanged is left alone,
 * with its focus, selection and scroll position. Returns whether anything was built.
 */
export function draw(parent, ...wanted) {
  const kept = new Map([...parent.children].map((child) => [drawnFrom.get(child), child]));
  const focused = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  let built = false;
  const children = wanted.filter(Boolean).map(([data, build]) => {
    const signature = JSON.stringify(data);
    built ||= !kept.has(signature);
    const child = kept.get(signature) ?? build(data);
    kept.delete(signature);
    drawnFrom.set(child, signature);
    return child;
  });
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, at) => parent.children[at] === child || parent.insertBefore(child, parent.children[at]));
  if (focused && document.activeElement === document.body) byKey(focused)?.focus({ preventScroll: true });
  return built;
}

/** Set an element's text, or hide it if there is none. */
export function say(id, text) {
  if (byId(id).textContent !== (text || "")) byId(id).textContent = text || "";
  byId(id).hidden = !text;
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const duration = (seconds) => (seconds < 1 ? `${Math.round(seconds * 1000)} ms` : `${seconds.toFixed(1)} s`);

export const fileName = (path) => path.split("/").at(-1);
