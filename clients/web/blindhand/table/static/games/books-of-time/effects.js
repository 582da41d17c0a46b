// Amounts, effects and objectives as icons. Each carries its meaning in words for screen readers.

import { h } from "../../dom.js";
import { capitalized, counted, signed } from "../../words.js";
import { icon, symbol } from "./icons.js";

/** @typedef {import("../../types.js").wire.BooksOfTimeEffectJson} Effect */

export const GOODS = ["pens", "paper", "files", "points"];
const ACTIONS = { turn: "Turn Pages" };

const inWords = (good, count) =>
  good === "paper" ? `${count} paper` : counted(count, good.slice(0, -1));

/** @param {string} [sign] */
export function amount(good, count, sign = "") {
  const label = { role: "img", "aria-label": sign + inWords(good, count) };
  return h("span.amount", label, sign + count, icon(good));
}

/** @param {Record<string, any>} [given] */
export const amounts = (given = {}, sign = "") =>
  GOODS.filter((good) => given[good]).map((good) => amount(good, given[good], sign));

export const net = (/** @type {Record<string, number>} */ changes) =>
  GOODS.filter((good) => changes[good]).map((good) =>
    amount(good, Math.abs(changes[good]), signed(changes[good])[0]),
  );

const word = (text) => h("span.word", {}, text);
const verb = (...parts) => h("span.verb", {}, parts);

export function effect(/** @type {Effect} */ given, blank = "–") {
  if (!given?.text) return h("span.effect.blank", {}, blank);
  return h("span.effect", { role: "img", "aria-label": given.text }, partsOf(given));
}

function partsOf(/** @type {Effect} */ given) {
  const { needs, pay, per, draw, write, advance, action = [], oneOf } = given;
  if (oneOf) return oneOf.map((each, place) => [place > 0 && word("or"), partsOf(each)]);
  return [
    needs && [word("if"), condition(needs), word(":")],
    pay && [
      amounts(pay, "−"),
      pay.discard?.map((colour) => verb("Discard", icon("page", colour))),
      word("→"),
    ],
    amounts(given),
    per && [word("per"), count(per)],
    draw && verb(`Draw ${draw}`),
    write && grant("Write", "page", write),
    advance && grant("Advance", "step", advance),
    action.map((each, place) => [
      place > 0 && word("or"),
      verb(`${ACTIONS[each] ?? capitalized(each)} action`),
    ]),
  ];
}

function grant(
  name,
  picture,
  { times = 1, colour = undefined, free = false, discount = undefined },
) {
  return [
    verb(name, times > 1 && ` ×${times}`, colour && icon(picture, colour)),
    free && word("free"),
    discount && h("span.phrase", {}, amounts(discount), word("off")),
  ];
}

function condition({ board = [], count: counter = undefined, atLeast = 0 }) {
  return [
    board.length > 0 && [board.map((colour) => icon("page", colour)), word("on board")],
    counter && [word(`${atLeast}+`), count(counter)],
  ];
}

function count(/** @type {import("../../types.js").wire.BooksOfTimeCountJson} */ given) {
  const { pages, differentSymbols, board, steps, every, atMost } = given;
  return [
    every > 1 && word(every),
    pages && [
      given.symbol ? symbol(given.symbol) : word(every > 1 ? "pages" : "page"),
      word("in"),
      icon("book", pages),
    ],
    differentSymbols && [word("symbol type in"), icon("book", differentSymbols)],
    board && [icon("page", board), word("on board")],
    steps && icon("step", steps),
    atMost && word(`(up to ${atMost})`),
  ];
}

/**
 * What a tile asks for. Symbols that the book already has are ticked.
 * @param {import("../../types.js").wire.BooksOfTimeTileJson} tile
 * @param {string[]} held The book's symbols.
 */
export function requirement({ symbols, groups, different, sequence, gaps, text }, held) {
  const spare = [...held];
  const needed = (name) => {
    const has = spare.includes(name) && spare.splice(spare.indexOf(name), 1);
    return h("span.needed", { class: { has } }, symbol(name));
  };
  const parts = [
    symbols?.map(needed),
    groups?.map((size, place) =>
      word(`${place > 0 ? "+ " : ""}${size > 1 ? `${size} alike` : "1 other"}`),
    ),
    different && word(`${different} different symbols`),
    sequence?.map((name, place) => [
      place > 0 && word(gaps ? "…" : "›"),
      h("span.needed", {}, symbol(name)),
    ]),
  ];
  return h("span.effect", { role: "img", "aria-label": text }, parts);
}
