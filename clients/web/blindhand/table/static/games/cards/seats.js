// A seat at a card game: its name, its numbers, its hand and its other piles.

import { h } from "../../dom.js";
import { capitalized, counted, YOU } from "../../words.js";
import { lastTrick, lastTurnOf, newIn } from "./story.js";

/** @typedef {import("./board.js").Board} Board */
/** @typedef {import("./layout.js").Pile} Pile */

let isSortedByFigure = false;

export function seatOf(/** @type {Board} */ board, seat) {
  const { names, view } = board.scene;
  const piles = board.piles.filter(({ zone, key }) => zone.eachSeat && key === seat);
  const hand = piles.find(({ zone }) => zone === board.hand);
  const others = piles.filter((pile) => pile !== hand && pile.zone !== board.centre);
  const isCounted = ({ zone, cards }) =>
    !zone.by && (zone.look === "stack" || cards.every((id) => id === null));
  const counts = others.filter((pile) => isCounted(pile) && pile.cards.length > 0);
  const look = {
    own: seat === YOU,
    active: view.view.turn === seat,
    out: view.view.numbers.out?.[seat],
  };
  return h(
    "section.seat",
    { key: `seat ${seat}`, "aria-label": seat === YOU ? "Your hand" : names[seat], class: look },
    h(
      "header",
      {},
      h("h2", {}, names[seat]),
      standing(board, seat),
      counts.map((pile) => board.count(pile, capitalized(pile.zone.label))),
      seat === YOU && sorter(board, hand),
    ),
    seat !== YOU && hand && rivalsHand(board, hand),
    h(
      ".holdings",
      {},
      others.filter((pile) => !isCounted(pile)).map((pile) => holding(board, pile)),
    ),
    seat === YOU ? hand && ownHand(board, hand) : speech(board, seat),
  );
}

/** A seat's numbers, and its roles: the shared numbers that name it, such as the dealer. */
function standing(/** @type {Board} */ board, seat) {
  const { names, played } = board.scene;
  const teams = (board.table.teams ?? []).map(({ seats }) => seats);
  const isPartner =
    teams.flat().length === names.length &&
    teams.some((it) => it.includes(YOU) && it.includes(seat));
  const roles = board.numbers.filter(
    ({ number, key, value }) => number.holds === "seat" && key === undefined && value === seat,
  );
  // A number that is named after a verb, as a bid is, means nothing until that move is made.
  const isDue = ({ number: { label }, value }) =>
    value === 0 &&
    board.table.verbs.some(({ word }) => word === label) &&
    !played.some((step) => step.seat === seat && step.move.cardMove?.verb === label);
  const own = board.numbers.filter((it) => it.number.eachSeat && it.key === seat && !isDue(it));
  return [
    isPartner && seat !== YOU && h("span.role", {}, "Partner"),
    roles.map(({ number }) => h("span.role", {}, capitalized(number.label))),
    own.map((each) => board.number(each)),
  ];
}

function sorter(/** @type {Board} */ board, /** @type {Pile} */ hand) {
  const { category, figure } = board.deck;
  if (!category || !figure || !(hand?.cards.length > 3) || hand.zone.ordered) return null;
  const onclick = () => {
    isSortedByFigure = !isSortedByFigure;
    board.scene.pick(null);
  };
  return h(
    "button.quiet",
    { key: "sort", onclick },
    `Sort by ${isSortedByFigure ? category : figure}`,
  );
}

function ownHand(/** @type {Board} */ board, /** @type {Pile} */ pile) {
  const cards = board.cards(pile, {
    fresh: newIn(board.scene.played, pile.name),
    isByFigure: isSortedByFigure,
  });
  const isChoosing = cards.some((card) => card.matches(".choice"));
  return h(".fan", { class: { choosing: isChoosing } }, cards);
}

/** The cards that the person knows to be there lie face up. */
function rivalsHand(/** @type {Board} */ board, /** @type {Pile} */ pile) {
  const unseen = pile.cards.filter((id) => id === null).length;
  const known = pile.zone.ordered ? pile.cards : pile.cards.filter((id) => id !== null);
  const backs = pile.zone.ordered ? [] : Array.from({ length: unseen }, () => h("i"));
  return h(
    ".rivals-hand",
    {},
    backs.length > 0 && h(".backs", { "aria-hidden": true }, backs),
    board.cards(pile, { ids: known, isSmall: true }),
    h("small", {}, counted(pile.cards.length, "card")),
  );
}

/** What a rival did last. A card that went to the trick speaks for itself. */
function speech(/** @type {Board} */ board, seat) {
  const { played, names } = board.scene;
  const isInPlay = ({ zone, cards }) => zone === board.centre && cards.length > 0;
  if (board.piles.some(isInPlay) || (board.centre && lastTrick(played))) return null;
  const { moves, isLatest } = lastTurnOf(played, seat);
  const deeds = new Set(moves.map(({ text }) => capitalized(text.replace(`${names[seat]} `, ""))));
  const lines = [...deeds].slice(-3).map((text) => h("li", {}, board.deck.mention(text)));
  return (
    lines.length > 0 &&
    h("ol.speech", { "aria-label": "Last turn", class: { latest: isLatest } }, lines)
  );
}

/** One of a seat's own piles, other than its hand. */
function holding(/** @type {Board} */ board, /** @type {Pile} */ pile) {
  if (pile.zone.by) return columns(board, pile);
  return h(
    ".holding",
    { key: pile.name },
    h("small", {}, capitalized(pile.zone.label)),
    board.cards(pile, { isSmall: true }),
  );
}

/** A column for each word of an attribute, as for each colour. */
function columns(/** @type {Board} */ board, /** @type {Pile} */ pile) {
  const { deck } = board;
  const column = (word) => {
    const ids = pile.cards.filter((id) => id !== null && deck.valueOf(id, pile.zone.by) === word);
    const cards = board.cards(pile, { ids, isSmall: true, isGrouped: true });
    return h(".column", deck.paint(word), h("small", {}, deck.word(word)), cards);
  };
  const words = new Set(deck.cards.map(({ id }) => deck.valueOf(id, pile.zone.by)));
  const label = { role: "group", "aria-label": capitalized(pile.zone.label) };
  return h(".columns", label, [...words].map(column));
}
