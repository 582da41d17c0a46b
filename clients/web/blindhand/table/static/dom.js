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
    if (attribute.startsWith("on")) element.addEventListener(attribute.slice(2), value);
    else if (attribute.startsWith("--")) element.style.setProperty(attribute, value);
    else if (attribute.startsWith("aria-")) element.setAttribute(attribute, value);
    else if (attribute === "key") element.dataset.key = value;
    else if (attribute === "class") element.classList.add(...namesThatHold(value));
    else if (value !== false) element.setAttribute(attribute, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

const namesThatHold = (flags) => Object.keys(flags).filter((name) => flags[name]);
const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** Replaces the children, keeping the focus and scroll position of keyed elements. */
export function redraw(/** @type {HTMLElement} */ container, ...children) {
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  const focusKey = container.contains(focused) && focused.dataset.key;
  const scrolled = new Map(
    keyed(container).map((e) => [e.dataset.key, [e.scrollLeft, e.scrollTop]]),
  );
  container.replaceChildren(...present(children));
  for (const element of keyed(container)) {
    const [left, top] = scrolled.get(element.dataset.key) ?? [];
    if (left || top) element.scrollTo(left, top);
    if (element.dataset.key === focusKey) element.focus({ preventScroll: true });
  }
}

/** @returns {HTMLElement[]} */
const keyed = (container) => [...container.querySelectorAll("[data-key]")];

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
