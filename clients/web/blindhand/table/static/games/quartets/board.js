// The Quartets table: rivals, the time scale, and the hand grouped by set.

import { h } from "../../dom.js";
import { YOU } from "../../words.js";
import { answer, askButton, chanceBadge, newMark, ownSeat, rivals, whom } from "../asking.js";
import { cardName, deckOf, setChip } from "./deck.js";

export const asksFor = (moves, card) => moves.filter((move) => move.quartets.card === card);

/** @param {import("../../types.js").QuartetsScene} scene */
export function board(scene) {
  const { view, names } = scene;
  const deck = deckOf(scene.components);
  const { hand = [], laid = [] } = view.players[YOU];
  // The deck lists its sets from the oldest to the youngest.
  const laidSets = (ids) => deck.sets.filter((set) => ids.includes(set.id)).map(setChip);
  const speech = ({ target, card, hit }) => [
    `Asked ${whom(names, target)} for `,
    cardName(deck.card.get(card)),
    " ",
    answer(hit, hit ? "Got it" : "No"),
  ];
  const held = deck.sets.filter((set) => set.cards.some((card) => hand.includes(card.id)));
  return [
    rivals(scene, "set", laidSets, speech),
    timeScale(deck, scene),
    ownSeat(
      scene,
      "set",
      laidSets(laid),
      held.map((set) => heldSet(set, hand, scene)),
    ),
  ];
}

function timeScale(deck, { view, names }) {
  const unit = (set) => {
    const owner = names[view.players.findIndex(({ laid }) => laid?.includes(set.id))];
    const title = [set.name, set.age, owner && `laid by ${owner}`].filter(Boolean).join(", ");
    const attributes = { ...set.style, title, "aria-label": title, class: { taken: owner } };
    return h("li", attributes, h("span", {}, set.name), h("b", {}, owner));
  };
  return h("ol.time-scale", { "aria-label": "All sets" }, deck.sets.map(unit));
}

function heldSet(set, hand, scene) {
  const line = (card) => {
    if (hand.includes(card.id)) {
      const isNew = !scene.earlier.players[YOU].hand?.includes(card.id);
      return h("li.held", { "aria-label": `You hold ${card.name}` }, card.name, isNew && newMark());
    }
    const asks = asksFor(scene.moves, card.id);
    const face = [h("span", {}, card.name), chanceBadge(scene, asks)];
    if (asks.length === 0) return h("li", {}, h("span.missing", {}, face));
    const label = { "aria-label": `Ask for ${card.name}` };
    return h("li", {}, h("button.missing", { ...askButton(scene, card.id, asks), ...label }, face));
  };
  return h(
    "section.quartet",
    { ...set.style, "aria-label": set.name },
    h("header", {}, h("h3", {}, set.name), h("small", {}, set.age)),
    h("ul", {}, set.cards.map(line)),
  );
}

/** @param {import("../../types.js").QuartetsScene} scene */
export function story({ view, names, components }) {
  const deck = deckOf(components);
  return (view.log ?? []).map(({ ask, draw, lay }) => {
    if (draw) return h("span.aside", {}, `${names[draw.seat]} drew a card.`);
    if (lay) return [h("b", {}, names[lay.seat]), " laid ", setChip(deck.set.get(lay.set))];
    return [
      h("b", {}, names[ask.seat]),
      ` asked ${whom(names, ask.target)} for `,
      cardName(deck.card.get(ask.card)),
      " ",
      answer(ask.hit, ask.hit ? "Got it" : "No"),
    ];
  });
}
