// Our own icons for tokens and symbols, each a few paths on a grid of 24.

import { h, svg } from "../../dom.js";

const INK = "#24211b";

/** An outline, its fill, and any lines drawn on it. */
const ICONS = {
  pens: ["M22 2C12 2 6 8 5.5 18 15 18 21 12 22 2Z", "#4a9fe0", "M2 22 16 8"],
  paper: ["M5 2h10l5 5v15H5Z", "#ffffff", "M15 2v5h5M8.5 12h8M8.5 16.5h8"],
  files: ["M2 4h7l2 3h11v13H2Z", "#b48ae0", "M2 10.5h20"],
  points: ["M4 3h16v9c0 5-4 8-8 10-4-2-8-5-8-10Z", "#f5c451", "M8.5 11.5l2.5 2.5 4.5-5"],
  page: ["M5 2h14v20H5Z", "var(--page, #d9d0b8)", "M8.5 7h7"],
  book: ["M4 2h16v20H4Z", "var(--page, #d9d0b8)", "M8 2v20"],
  step: ["M2 21v-6h6.5V9H15V3h7v18Z", "var(--page, #d9d0b8)", ""],

  lens: ["M10 2.5a7.5 7.5 0 1 0 .01 0Z", "#bfe8f7", "M15.5 15.5 22 22M6.5 9a4 4 0 0 1 3-3"],
  flask: ["M9 2h6v7l6.5 13h-19L9 9Z", "#8fdc9c", "M7.5 2h9M6 15h12"],
  star: ["m12 1.5 3 7 7.5.7-5.7 5 1.7 7.5-6.5-4-6.5 4 1.7-7.5-5.7-5 7.5-.7Z", "#ff9f8f", ""],
  scroll: [
    "M3 7a2.5 2.5 0 0 1 2.5-4H18v14h3.5a2.5 2.5 0 0 1-2.5 4H9a2.5 2.5 0 0 1-2.5-2V7Z",
    "#f0d9a8",
    "M10 8h5M10 12h5M11 17h7",
  ],
  gear: [
    "M10 1.5h4l.6 3.3 2.3 1.3L20 5l2 3.5-2.5 2.2v2.6l2.5 2.2-2 3.5-3.1-1.1-2.3 1.3-.6 3.3h-4l-.6-3.3-2.3-1.3L4 19l-2-3.5 2.5-2.2v-2.6L2 8.5 4 5l3.1 1.1 2.3-1.3Z",
    "#b8c2cc",
    "M12 9a3 3 0 1 0 .01 0Z",
  ],
  flame: [
    "M12 1.5c1 5 7.5 7.5 7.5 13.5a7.5 7.5 0 0 1-15 0c0-3 1.5-5 3-6.5.5 2 1 2.5 2 3 0-4 .5-7 2.5-10Z",
    "#ff9440",
    "",
  ],
  thread: [
    "M4 2h16v3.5h-3v13h3V22H4v-3.5h3v-13H4Z",
    "#f3a6d0",
    "M7 5.5h10M7 18.5h10M7 11l10-2.5M7 15.5l10-2.5",
  ],
  coin: ["M12 2a10 10 0 1 0 .01 0Z", "#e3a869", "M9 9h6v6H9Z"],
  ship: ["M2 17h20l-4 5H6ZM12 2v12H4ZM14.5 6l6 8h-6Z", "#8fd3d8", "M12 14v3"],
  spice: [
    "M19 7c3 8-5 16-17 14 7-3 10-7 11-13 1-3 5-3 6-1Z",
    "#e5533d",
    "M16.5 5.5c0-2 1-3.5 3.5-3.5",
  ],
};

/** Only a picture: whatever holds it must say what it means. */
export function icon(/** @type {string} */ name, /** @type {string} */ colour = undefined) {
  const [outline, fill, lines] = ICONS[name];
  const pen = {
    stroke: INK,
    "stroke-width": 1.5,
    "stroke-linejoin": "round",
    "stroke-linecap": "round",
  };
  const body = svg("path", { d: outline });
  body.style.fill = fill;
  const attributes = {
    class: "icon",
    viewBox: "0 0 24 24",
    "aria-hidden": true,
    "data-colour": colour ?? "any",
    ...pen,
  };
  return svg("svg", attributes, body, svg("path", { d: lines, fill: "none" }));
}

/** A symbol that we have no picture for, as an owner's own set may have, shows its name. */
export function symbol(/** @type {string} */ name) {
  if (!Object.hasOwn(ICONS, name)) return h("span.symbol.named", {}, name);
  return h("span.symbol", { role: "img", "aria-label": name }, icon(name));
}
