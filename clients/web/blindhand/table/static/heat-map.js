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
  const beliefs = new Map((scene.hint?.belief ?? []).map((each) => [each.card, each]));
  const groups = (game.heatGroups?.(scene) ?? [])
    .map((group) => ({ ...group, cards: group.cards.filter(({ id }) => beliefs.has(id)) }))
    .filter(({ cards }) => cards.length > 0);
  if (groups.length === 0) return null;

  const places = scene.names
    .map((name, seat) => ({ name, chanceIn: (where) => where.hands?.[seat] ?? 0 }))
    .filter((_, seat) => seat !== YOU);
  if (scene.view.deckSize > 0) places.push({ name: "Deck", chanceIn: (where) => where.deck ?? 0 });

  const row = ({ id, name }) => {
    const where = beliefs.get(id)[reading] ?? beliefs.get(id).byRules;
    const cells = places.map(({ chanceIn }) => cell(chanceIn(where)));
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
      class: { crowded: places.length > 5 },
    },
    h(
      "header",
      {},
      h("h2", {}, "Who holds what"),
      select("Going by", READINGS, reading, { key: "reading", onchange }),
    ),
    h(".groups", {}, groups.map(table)),
  );
}

/** Shades in steps, each of which has a text colour that can be read on it. */
function cell(chance) {
  const shade = chance === 0 ? 0 : 1 + [0.2, 0.4, 0.65, 1].filter((step) => chance >= step).length;
  return h("td", { "data-shade": shade }, percent(chance));
}
