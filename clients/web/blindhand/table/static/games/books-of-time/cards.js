// The component set by id, and how pages are drawn.

import { h, openDialog } from "../../dom.js";
import { capitalized } from "../../words.js";
import { effect } from "./effects.js";
import { symbol } from "./icons.js";

const indexes = new WeakMap();

/** @param {import("../../types.js").Components} components */
export function indexOf(components) {
  if (!indexes.has(components)) indexes.set(components, makeIndex(components.booksOfTime));
  return indexes.get(components);
}

/** @param {import("../../types.js").wire.BooksOfTimeComponentsJson} given */
function makeIndex({ books, slots, chronicle }) {
  const named = (item) => ({ ...item, name: item.name || item.id });
  const pages = books.flatMap(({ colour, startingPages, pages = [] }) =>
    [...startingPages, ...pages].map((page) => named({ ...page, colour })),
  );
  return {
    slots,
    chronicle,
    book: new Map(books.map((book) => [book.colour, book])),
    page: new Map(pages.map((page) => [page.id, page])),
    // A leaf's id could tell its hidden back, so an unnamed one stays unnamed.
    leaf: new Map(
      chronicle.leaves.map((leaf) => [leaf.id, { ...leaf, name: leaf.name || "Leaf" }]),
    ),
  };
}

export const symbolOf = (page) => page?.symbol && symbol(page.symbol);

export const labelled = (label, content) => h("p.labelled", {}, h("small", {}, label), content);

/** A loose page. The deck's top page does not show its back. */
export function pageCard(page, { backIsHidden = false, place = page.id }, ...footer) {
  const back = backIsHidden ? { text: "Hidden" } : page.back;
  const onclick = () => openDialog(page.name, pageInWords({ ...page, back }));
  const read = { key: `read ${place}`, "aria-haspopup": "dialog", onclick };
  return h(
    "article.page",
    { "aria-label": page.name, "data-colour": page.colour },
    h("button.title", read, h("span", {}, page.name), symbolOf(page)),
    labelled("Front", effect(page.front)),
    labelled("Back", backIsHidden ? effect(undefined, "?") : effect(page.back)),
    labelled("Bonus", effect(page.bonus)),
    h("footer", {}, footer),
  );
}

export function pageInWords({ colour, symbol: name, front, back, bonus }) {
  const row = (label, text) => [h("dt", {}, label), h("dd", {}, text ?? "None")];
  return h(
    "dl.keys",
    {},
    row("Book", capitalized(colour)),
    row("Symbol", name && [symbol(name), " ", name]),
    row("Front", front?.text),
    row("Back", back?.text),
    row("Bonus", bonus?.text),
  );
}

export const emptyPlace = (...footer) => h(".page.empty", {}, h("footer", {}, footer));

/** Two facing pages, each given as {title, symbol, ability, bonus, key, inWords, control}. */
export function spread(left, right) {
  const read = ({ title, ability, key = title, inWords = undefined }) => ({
    key: `read ${key}`,
    "aria-haspopup": "dialog",
    onclick: () => openDialog(title, inWords?.() ?? h("p", {}, ability?.text ?? "No ability")),
  });
  const side = ({ title, symbol: mark, ability, bonus, control, ...rest }) =>
    h(
      ".leaf",
      {},
      h("h3", {}, h("button.title", read({ title, ability, ...rest }), h("span", {}, title), mark)),
      effect(ability, "No ability"),
      bonus && labelled("Bonus", effect(bonus)),
      control,
    );
  return h(".spread", {}, side(left), side(right));
}
