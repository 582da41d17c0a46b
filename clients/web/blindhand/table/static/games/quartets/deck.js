// A deck from ListGames, with its defaults filled in and a colour for every set.

import { h } from "../../dom.js";

const decks = new WeakMap();

/** @param {import("../../types.js").Components} components */
export function deckOf(components) {
  if (!decks.has(components)) decks.set(components, readDeck(components.quartets));
  return decks.get(components);
}

/** @param {import("../../types.js").wire.QuartetsDeckJson} deck */
function readDeck(deck) {
  const setSize = deck.sets.find(({ cards }) => cards)?.cards.length ?? 4;
  const sets = deck.sets.map((given, index) => {
    const colour = given.colour || `hsl(${(index * 360) / deck.sets.length} 60% 72%)`;
    const set = {
      id: given.id,
      name: given.name || given.id,
      age: given.fromMya == null ? "" : `${given.fromMya}–${given.toMya ?? 0} Ma`,
      style: { "--colour": colour, "--on-colour": isDark(given.colour) ? "#fff" : "#000" },
      cards: [],
    };
    set.cards = Array.from({ length: setSize }, (_, place) => {
      const id = given.cards?.[place].id || `${given.id}/${place + 1}`;
      return { id, name: given.cards?.[place].name || id, number: place + 1, set };
    });
    return set;
  });
  const byId = (items) => new Map(items.map((item) => [item.id, item]));
  return { sets, setSize, set: byId(sets), card: byId(sets.flatMap((set) => set.cards)) };
}

/** Whether it needs white text, by its luminance. */
function isDark(colour) {
  if (!colour) return false;
  const channel = (at) => (Number.parseInt(colour.slice(at, at + 2), 16) / 255) ** 2.2;
  return 0.2126 * channel(1) + 0.7152 * channel(3) + 0.0722 * channel(5) < 0.18;
}

export const setChip = (set) => h("span.chip", set.style, set.name);

/** A card where its set is plain to see. Printed cards are told apart by their numbers. */
export const cardFace = ({ number, name }) => [
  h("small.number", { "data-badge": number }),
  h("span", {}, name),
];

export const cardName = ({ set, number, name }) =>
  h("span.card-name", {}, h("span.chip", set.style, `${set.name} ${number}`), " ", name);
