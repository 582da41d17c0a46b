// The component set by id, and how pages and prices are drawn.

import { h } from "../../dom.js";
import { capitalized, counted } from "../../words.js";

const kits = new WeakMap();

/** @param {import("../../types.js").Components} components */
export function kitOf(components) {
  if (!kits.has(components)) kits.set(components, readKit(components.booksOfTime));
  return kits.get(components);
}

/** @param {import("../../types.js").wire.BooksOfTimeComponentsJson} given */
function readKit({ books, slots, chronicle }) {
  const pages = books.flatMap(({ colour, startingPages, pages = [] }) =>
    [...startingPages, ...pages].map((page) => ({ ...page, colour, name: page.name || page.id })),
  );
  return {
    slots,
    book: new Map(books.map((book) => [book.colour, book])),
    page: new Map(pages.map((page) => [page.id, page])),
    leaf: new Map(chronicle.leaves.map((leaf) => [leaf.id, leaf])),
  };
}

/** @param {import("../../types.js").wire.BooksOfTimePriceJson} price */
export function priceText({ pens, paper, files, points } = {}) {
  const parts = [
    pens && counted(pens, "pen"),
    paper && `${paper} paper`,
    files && counted(files, "file"),
    points && counted(points, "point"),
  ];
  return parts.filter(Boolean).join(" + ") || "free";
}

export const symbolOf = (page) => page.symbol && h("span.symbol", {}, page.symbol);

export const effectLine = (label, effect) =>
  effect?.text && h("p.effect", {}, h("small", {}, label), " ", effect.text);

/** A loose page. The deck's top page does not show its back. */
export function pageCard(page, { backIsHidden = false, note = "" }, ...footer) {
  return h(
    "article.page",
    { "aria-label": page.name, "data-colour": page.colour },
    h(
      "header",
      {},
      h("h4", {}, page.name),
      h("span", {}, capitalized(page.colour), " ", symbolOf(page)),
    ),
    effectLine("Front", page.front),
    effectLine("Back", backIsHidden ? { text: "?" } : page.back),
    effectLine("Bonus", page.bonus),
    h("footer", {}, note && h("small", {}, note), footer),
  );
}

export const emptyPlace = (note) => h(".page.empty", {}, h("footer", {}, h("small", {}, note)));

/** Two facing pages, each given as {title, symbol, text, bonus, button}. */
export function spread(left, right) {
  const side = ({ title, symbol, text, bonus, button }) =>
    h(
      ".leaf",
      {},
      h("h4", {}, title, " ", symbol),
      h("p", { class: { blank: !text } }, text || "No ability"),
      effectLine("Bonus", bonus),
      button,
    );
  return h(".spread", {}, side(left), side(right));
}
