// A table for any game: the view as it comes, and a button for each legal move.

import { h } from "../../dom.js";
import { eventLines } from "../../table.js";
import { spaced } from "../../words.js";
import { suitedFace } from "../cards/suits.js";

/** @returns {import("../../types.js").Game} */
export function plainGame(/** @type {import("../../types.js").GameInfo} */ info) {
  return {
    id: info.id,
    usualPlayers: info.minPlayers,
    howToPlay: ({ description }) => [
      description,
      "The table shows all that your seat may see, as the game's own code gives it. " +
        "Seats are numbered from 0, and you are seat 0.",
    ],
    setup: (_cards, options) => (info.custom ? { custom: { options } } : {}),
    emblem: ({ name }) => h("span.monogram", {}, [...name][0]),
    prompt: (scene) => ({
      text: "Your turn.",
      actions: scene.moves.map((move) => moveButton(scene, move)),
      isTall: true,
    }),
    board: (scene) => [
      seats(scene),
      h(
        "section.view",
        { "aria-label": "What you see" },
        data(scene, info.custom ? scene.view.view : scene.view),
      ),
    ],
    story: (scene) => eventLines(scene, ({ text }) => text),
  };
}

function moveButton({ hint, play }, /** @type {import("../../types.js").Move} */ move) {
  const hinted = hint?.candidates?.[0].move.notation === move.notation;
  const attributes = { key: move.notation, class: { hinted }, onclick: () => play(move) };
  return h("button.choice", attributes, move.label || move.notation);
}

function seats(/** @type {import("../../types.js").Scene} */ { names, toMove }) {
  const seat = (name, number) =>
    h(
      "li",
      { class: { active: number === toMove } },
      h("small", {}, `Seat ${number} `),
      h("b", {}, name),
    );
  return h("ul.seat-list", { "aria-label": "Seats" }, names.map(seat));
}

// JSON does not say what is a seat, so only the usual names for such things are taken for one.
const A_SEAT = /^(to move|current player|dealer|leader|declarer|maker|winner|owner|seat|player)$/i;
const FOR_EACH_SEAT =
  /^(players|seats|hands|hand (size|count)s|scores|points|bids|tricks( won| taken)?|coins|chips|lives|.* (by|per) (seat|player))$/i;
const A_FRENCH_CARD = /^([2-9TJQKA]|10)([CDHS])$/;
const SUITS = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };

const isFlat = (value) => value === null || typeof value !== "object";

/** Any JSON, under a name. An object's keys arrive in no order, so they are sorted. */
function data(/** @type {import("../../types.js").Scene} */ scene, value, name = "") {
  if (isFlat(value)) return datum(scene, value, name);
  const entries = Object.entries(value);
  if (entries.length === 0) return h("span.datum", {}, "none");
  const isList = Array.isArray(value);
  const isBySeat = isList && value.length === scene.names.length && FOR_EACH_SEAT.test(name);
  if (isList && !isBySeat && value.every(isFlat)) {
    return h(
      ".data-row",
      {},
      value.map((each) => datum(scene, each, "", name)),
    );
  }
  if (!isList) entries.sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
  const entry = ([key, each]) =>
    h(
      "div",
      {},
      h("dt", {}, isBySeat ? scene.names[key] : spaced(key)),
      h("dd", {}, data(scene, each, spaced(key))),
    );
  return h("dl", { class: { list: isList } }, entries.map(entry));
}

function datum(/** @type {import("../../types.js").Scene} */ scene, value, name, listName = "") {
  const { names, moves, play } = scene;
  if (value === null || value === "") return h("span.datum", {}, "–");
  if (typeof value === "boolean") return h("span.datum", {}, value ? "yes" : "no");
  if (typeof value === "number") {
    const isSeat = A_SEAT.test(name) || (name === "Turn" && value === scene.toMove);
    return h("span.datum", {}, (isSeat && names[value]) || String(value));
  }
  const [, rank, suit] = value.match(A_FRENCH_CARD) ?? [];
  const face = suit ? cardFace(value, rank, suit) : h("span.datum.text", {}, value);
  const move = listName === "Hand" && moves.find(({ notation }) => notation === value);
  return move ? h("button.slot.joins", { onclick: () => play(move) }, face) : face;
}

function cardFace(name, rank, suit) {
  const attributes = { suit: SUITS[suit], rank: Number(rank) || 10 + "TJQKA".indexOf(rank) };
  return h(
    "span.card.small",
    { role: "img", "aria-label": name },
    suitedFace("french", attributes, true),
  );
}
