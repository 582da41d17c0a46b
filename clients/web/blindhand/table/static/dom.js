// Building and redrawing elements. Strings always become text, never markup.

/**
 * @param {string} tag A tag with its classes, such as "button.primary".
 * @param {Record<string, any>} [attributes] Also `on…` listeners, `--…` style variables, a
 *   `class` of {name: whether}, and a `key` that names the element from one redraw to the next.
 * @param {...any} children Nodes, text and lists of them. Empty values are left out.
 * @returns {any}
 */
export function h(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name || "div");
  element.classList.add(...classes);
  for (const [attribute, value] of Object.entries(attributes)) {
    if (value == null) continue;
    if (attribute.startsWith("on")) listen(element, attribute, value);
    else if (attribute.startsWith("--")) element.style.setProperty(attribute, value);
    else if (attribute.startsWith("aria-")) element.setAttribute(attribute, value);
    else if (attribute === "key") element.dataset.key = value;
    else if (attribute === "class") element.classList.add(...namesThatHold(value));
    else if (value !== false) element.setAttribute(attribute, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

/** An element of a picture. */
export function svg(/** @type {string} */ tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const namesThatHold = (flags) => Object.keys(flags).filter((name) => flags[name]);
const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** The names of each element's `on…` properties, which `patch` has to carry over. */
const listeners = new WeakMap();

function listen(element, name, listener) {
  element[name] = listener;
  listeners.set(element, [...(listeners.get(element) ?? []), name]);
}

/** Replaces the children. */
export function redraw(/** @type {HTMLElement} */ container, ...children) {
  container.replaceChildren(...present(children));
}

/**
 * Makes `old` like `fresh` by changing only what differs. The rest keeps its focus, its scroll
 * position and its layout, and a click that has begun on it still arrives.
 */
export function patch(old, fresh) {
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (value === old.getAttribute(name) || name === "open") continue; // the person's to set
    if (value === null) old.removeAttribute(name);
    else if (name === "style")
      old.style.cssText = value; // the attribute is barred by our CSP
    else old.setAttribute(name, value);
  }
  for (const name of listeners.get(old) ?? []) old[name] = null;
  for (const name of listeners.get(fresh) ?? []) old[name] = fresh[name];
  listeners.set(old, listeners.get(fresh));

  const spare = Map.groupBy(old.childNodes, identity);
  const pairs = [...fresh.childNodes].map((node) => [spare.get(identity(node))?.shift(), node]);
  for (const node of [...spare.values()].flat()) node.remove();
  let next = old.firstChild;
  for (const [kept, node] of pairs) {
    if (kept) patch(kept, node);
    if (kept === next) next = next.nextSibling;
    else old.insertBefore(kept ?? node, next);
  }
}

const identity = (node) => `${node.nodeName} ${node.dataset?.key ?? node.classList?.[0]}`;

/** A labelled list to choose from. `options` holds pairs of value and text. */
export function select(label, options, chosen, attributes = {}) {
  const entries = options.map(([value, text]) =>
    h("option", { value, selected: value === chosen }, text),
  );
  return field(label, h("select", attributes, entries));
}

export function field(label, control) {
  return h("label.field", {}, h("span", {}, label), control);
}

export function checkbox(label, attributes) {
  return h("label.check", {}, h("input", { type: "checkbox", ...attributes }), label);
}

export function panel(title, attributes, ...children) {
  return h(
    "section.panel",
    { key: title, "aria-label": title, ...attributes },
    h("h2", {}, title),
    children,
  );
}

/** Opens a modal dialog, which is removed when it closes. */
export function openDialog(title, ...children) {
  const close = h("button", { onclick: () => dialog.close() }, "Close");
  const dialog = h(
    "dialog",
    { "aria-label": title, onclose: () => dialog.remove() },
    h("header", {}, h("h2", {}, title), close),
    children,
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Tells a screen reader. */
export function announce(text) {
  const announcer = document.getElementById("announcer");
  if (announcer.textContent !== text) announcer.textContent = text;
}

export function download(name, json) {
  const url = URL.createObjectURL(new Blob([JSON.stringify(json)], { type: "application/json" }));
  h("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url));
}
