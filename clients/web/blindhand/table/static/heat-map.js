// Who holds what: a small table for each group of cards, with a row for each unseen card.

import { h, select } from "./dom.js";
import { percent, YOU } from "./words.js";

const READINGS = [
  ["byPlay", "the rules and how they play"],
  ["byRules", "the rules alone"],
];
let reading = "byPlay";

/**
 * @param {import("./types.js").Game} game
 * @param {import("./types.js").Scene} scene
 * @param {() => void} onChange
 */
export function heatMap(game, scene, onChange) {
  if (!scene.hint?.belief) return null;
  const places = game.heatPlaces?.(scene) ?? handsAndDeck(scene);
  const isInOne = ({ byRules = {} }) => places.some(({ chanceIn }) => chanceIn(byRules));
  const beliefs = new Map(scene.hint.belief.filter(isInOne).map((each) => [each.card, each]));
  const groups = (game.heatGroups?.(scene) ?? [])
    .map((group) => ({ ...group, cards: group.cards.filter(({ id }) => beliefs.has(id)) }))
    .filter(({ cards }) => cards.length > 0);
  if (groups.length === 0) return null;

  const readsPlay = scene.hint.belief.some(
    ({ byPlay, byRules }) => JSON.stringify(byPlay) !== JSON.stringify(byRules),
  );

  const row = ({ id, name }) => {
    const where = beliefs.get(id)[reading] ?? beliefs.get(id).byRules;
    const cells = places.map(({ chanceIn }) => cell(chanceIn(where) ?? 0));
    return h("tr", {}, h("th", { scope: "row" }, name), cells);
  };
  const table = ({ name, cards, style }) =>
    h(
      "table",
      { "aria-label": name },
      h(
        "tr",
        {},
        h("th.group", { scope: "col", ...style }, name),
        places.map((place) => h("th", { scope: "col" }, place.name)),
      ),
      cards.map(row),
    );
  const onchange = ({ target }) => {
    reading = target.value;
    onChange();
  };
  return h(
    "section.heat",
    {
      "aria-label": "Who holds what",
      "--places": places.length,
      "--place": `${widthOf(places, 2.7, 3.6)}rem`,
      "--label": `${widthOf(
        groups.flatMap((group) => [group, ...group.cards]),
        4,
        8,
      )}rem`,
      class: { crowded: places.length > 5 },
    },
    h(
      "header",
      {},
      h("h2", {}, "Who holds what"),
      readsPlay && select("Going by", READINGS, reading, { key: "reading", onchange }),
    ),
    h(".groups", {}, groups.map(table)),
  );
}

/** In rem, about what the longest of some names needs. */
const widthOf = (named, least, most) =>
  Math.min(Math.max(least, ...named.map(({ name }) => 0.5 * name.length + 0.2)), most);

function handsAndDeck(/** @type {import("./types.js").Scene} */ { names, view }) {
  const hands = names.map((name, seat) => ({ name, chanceIn: (where) => where.hands?.[seat] }));
  const deck = { name: "Deck", chanceIn: (where) => where.deck };
  return [...hands.filter((_, seat) => seat !== YOU), ...(view.deckSize > 0 ? [deck] : [])];
}

/** Shades in steps, each of which has a text colour that can be read on it. */
function cell(chance) {
  const shade = chance === 0 ? 0 : 1 + [0.2, 0.4, 0.65, 1].filter((step) => chance >= step).length;
  return h("td", { "data-shade": shade }, percent(chance));
}
