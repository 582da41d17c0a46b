// Who holds what: a row for each place, and a column for each card.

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
  const groups = game
    .heatGroups(scene)
    .filter(({ cards }) => cards.some(({ id }) => beliefs.has(id)));
  if (groups.length === 0) return null;

  const places = scene.names
    .map((name, seat) => ({ name, chanceIn: (where) => where.hands?.[seat] ?? 0 }))
    .filter((_, seat) => seat !== YOU);
  if (scene.view.deckSize > 0) places.push({ name: "Deck", chanceIn: (where) => where.deck ?? 0 });

  const heading = ({ name, cards, style }) =>
    h(
      "th",
      { scope: "colgroup", colspan: cards.length, title: name, ...style },
      h("span", {}, name),
    );
  const row = (place) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, place.name),
      groups.map(({ cards }) =>
        cards.map((card, at) => cell(card, at, place, beliefs.get(card.id))),
      ),
    );
  const onchange = ({ target }) => {
    reading = target.value;
    onChange();
  };
  const isNarrow = groups.some(({ cards }) => cards.length > 1);
  return h(
    "section.heat",
    { "aria-label": "Who holds what", class: { narrow: isNarrow } },
    h(
      "header",
      {},
      h("h2", {}, "Who holds what"),
      h("span.legend", { "aria-hidden": true }, "no chance", h("i"), "certain"),
      select("Going by", READINGS, reading, { key: "reading", onchange }),
    ),
    h(
      ".scroller",
      { key: "heat", tabindex: 0 },
      h("table", {}, h("tr", {}, h("td"), groups.map(heading)), places.map(row)),
    ),
  );
}

function cell(card, at, place, belief) {
  const first = at === 0;
  if (!belief) return h("td.seen", { class: { first }, title: `${card.name}: you can see it` });
  const chance = place.chanceIn(belief[reading] ?? belief.byRules);
  return h(
    "td",
    {
      class: { first, hot: chance > 0.55, certain: chance === 1 },
      title: `${card.name}: ${place.name} ${percent(chance)}`,
      "--chance": chance,
    },
    h("span", {}, percent(chance)),
  );
}
