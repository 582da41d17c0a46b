// The middle of a card game's table: the shared piles and numbers, and the trick.

import { h } from "../../dom.js";
import { capitalized, YOU } from "../../words.js";
import { lastTrick } from "./story.js";

/** @typedef {import("./board.js").Board} Board */
/** @typedef {import("./layout.js").Pile} Pile */

export function middle(/** @type {Board} */ board) {
  const shared = board.piles.filter(({ zone }) => !zone.eachSeat);
  const notes = board.numbers.filter(
    ({ number, key }) => !number.eachSeat && (number.holds !== "seat" || key !== undefined),
  );
  const byZone = [...Map.groupBy(shared, ({ zone }) => zone).values()];
  const places = byZone.map((piles) => {
    const drawn = piles.map((pile) => sharedPile(board, pile));
    return piles.length > 1 ? h(".piles", {}, drawn) : drawn;
  });
  return h(
    "section.middle",
    { "aria-label": "The middle of the table" },
    h(
      ".notes",
      {},
      notes.map((each) => board.number(each)),
    ),
    h(".places", {}, places),
    board.centre && trick(board),
  );
}

function sharedPile(/** @type {Board} */ board, /** @type {Pile} */ pile) {
  const { zone, key, cards } = pile;
  const label = capitalized(key === undefined ? zone.label : String(key));
  const button = board.choosing.pile(pile);
  if (cards.length === 0 && !zone.ordered && !zone.each && !button) return null;
  if (zone.look !== "stack" && !button) {
    return h(
      ".place.row-of-cards",
      { key: pile.name },
      h(".cards", {}, board.cards(pile)),
      h("span.count", {}, label),
    );
  }
  const top =
    cards.length > 0
      ? board.deck.face(cards.at(-1))
      : h("span.card.gap", zone.each && board.deck.paint(key));
  const touch = button ?? board.choosing.card(pile, cards.at(-1), pile.name);
  return h(
    ".place",
    { key: pile.name, class: { deep: cards.length > 1 } },
    touch ? h("button.slot", touch, top) : h("span.slot", {}, top),
    board.count(pile, label),
  );
}

/** Each card lies toward its seat, or in a row at a large table. A finished trick stays until the next card is played. */
function trick(/** @type {Board} */ board) {
  const { names, played } = board.scene;
  const piles = board.piles.filter(({ zone }) => zone === board.centre);
  const found = lastTrick(played);
  const last = found?.zone === board.centre.name ? found : null;
  const isKept = last?.isFresh && piles.every(({ cards }) => cards.length === 0);
  const spot = (/** @type {Pile} */ pile, seat) => {
    const kept = isKept && last.plays.filter((play) => play.seat === seat).map(({ id }) => id);
    const cards = board.cards(pile, { ids: kept || pile.cards });
    const angle = (2 * Math.PI * seat) / names.length;
    const place = { "--x": -Math.sin(angle).toFixed(3), "--y": Math.cos(angle).toFixed(3) };
    return h(
      ".spot",
      { key: `spot ${seat}`, ...place, class: { taker: isKept && last.taker === seat } },
      cards.length > 0 ? cards : h("span.card.gap"),
      h("small", {}, names[seat]),
    );
  };
  const label = board.centre.label;
  const taken = last?.taker !== undefined && `${names[last.taker]} took the`;
  const faces = last?.plays.map(({ id }) => board.deck.face(id, { isSmall: true }));
  return [
    h(
      ".trick",
      { role: "group", "aria-label": capitalized(label), class: { crowded: names.length > 4 } },
      [...piles.keys()]
        .slice(1)
        .concat(YOU)
        .map((seat) => spot(piles[seat], seat)),
    ),
    h(
      "p.last-trick",
      { class: { fresh: isKept } },
      taken && (isKept ? `${taken} ${label}.` : [h("span", {}, `${taken} last`), faces]),
    ),
  ];
}
