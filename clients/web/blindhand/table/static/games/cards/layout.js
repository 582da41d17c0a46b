// A view, joined to what the game declares: its piles and its numbers, one for each seat or word.

import { YOU } from "../../words.js";

/**
 * @typedef {object} Pile
 * @property {import("../../types.js").wire.CardZoneJson} zone
 * @property {number | string | undefined} key Its seat or its word, if the zone has several piles.
 * @property {string} name As events and beliefs call it, such as "hand[2]".
 * @property {(string | null)[]} cards
 */

function membersOf(declared, values) {
  const value = values[declared.name];
  if (declared.eachSeat) return value.map((each, seat) => [seat, each]);
  return declared.each ? declared.each.map((word) => [word, value[word]]) : [[undefined, value]];
}

/** @returns {Pile[]} */
export function pilesIn(/** @type {import("../../types.js").wire.CardTableJson} */ table, data) {
  const pile = (zone, key, cards) => ({
    zone,
    key,
    name: key === undefined ? zone.name : `${zone.name}[${key}]`,
    cards,
  });
  return table.zones.flatMap((zone) =>
    membersOf(zone, data.zones).map(([key, cards]) => pile(zone, key, cards)),
  );
}

/** The numbers that are worth showing: not those that are unset, unseen or false. */
export function numbersIn(/** @type {import("../../types.js").wire.CardTableJson} */ table, data) {
  return (table.numbers ?? [])
    .filter(({ shown }) => shown)
    .flatMap((number) =>
      membersOf(number, data.numbers).map(([key, value]) => ({ number, key, value })),
    )
    .filter(({ value }) => value !== null && value !== false);
}

/** Each seat's first zone that not everyone sees is its hand. */
export const handOf = (/** @type {import("../../types.js").wire.CardTableJson} */ table) =>
  table.zones.find(({ eachSeat, seenBy }) => eachSeat && seenBy !== "all");

/** The pile in which a card is touched, if it is on show. The person's own hand comes first. */
export function pileWith(/** @type {Pile[]} */ piles, id) {
  const distance = ({ zone, key }) =>
    key === YOU && zone.seenBy === "owner" ? 0 : !zone.eachSeat ? 1 : key === YOU ? 2 : 3;
  const shows = ({ zone, cards }) =>
    zone.look === "stack" ? !zone.eachSeat && cards.at(-1) === id : cards.includes(id);
  return piles.filter(shows).sort((a, b) => distance(a) - distance(b))[0];
}
