// The Quartets table: rivals, the time scale, and the hand grouped by set.

import { h } from "../../dom.js";
import { eventLines } from "../../table.js";
import { YOU } from "../../words.js";
import {
  answer,
  askButton,
  chanceBadge,
  eventLine,
  newMark,
  ownSeat,
  rivals,
  whom,
} from "../asking.js";
import { cardFace, cardName, deckOf, setChip } from "./deck.js";

export const asksFor = (moves, card) => moves.filter((move) => move.quartets.card === card);

/** @param {import("../../types.js").QuartetsScene} scene */
export function board(scene) {
  const { view, names } = scene;
  const deck = deckOf(scene.components);
  const { hand = [], laid = [] } = view.players[YOU];
  // The deck lists its sets from the oldest to the youngest.
  const laidSets = (ids) => deck.sets.filter((set) => ids.includes(set.id)).map(setChip);
  const speech = ({ target, card, hit }) => [
    card === undefined ? "A card" : cardName(deck.card.get(card)),
    ` from ${whom(names, target)} `,
    answer(hit, hit ? "Got it" : "No"),
  ];
  const held = deck.sets.filter((set) => holdsSome(hand, set));
  // House rules can allow an ask for any other set, or for a card that one holds.
  const askable = new Set(scene.moves.map((move) => deck.card.get(move.quartets.card).set));
  const others = deck.sets.filter((set) => askable.has(set) && !held.includes(set));
  return [
    rivals(scene, "set", laidSets, speech),
    timeScale(deck, scene),
    ownSeat(
      scene,
      "set",
      laidSets(laid),
      [...held, ...others].map((set) => heldSet(set, hand, scene)),
    ),
  ];
}

const holdsSome = (hand, set) => set.cards.some((card) => hand.includes(card.id));

/** The sets that the person holds come first. */
export function heatGroups(
  /** @type {import("../../types.js").QuartetsScene} */ { view, components },
) {
  const isHeld = (set) => Number(holdsSome(view.players[YOU].hand ?? [], set));
  return deckOf(components).sets.toSorted((a, b) => isHeld(b) - isHeld(a));
}

function timeScale(deck, { view, names }) {
  const unit = (set) => {
    const owner = names[view.players.findIndex(({ laid }) => laid?.includes(set.id))];
    const attributes = { ...set.style, class: { taken: owner } };
    return h("li", attributes, h("span", {}, set.name), owner && h("b", {}, owner));
  };
  return h("ol.time-scale", { "aria-label": "All sets" }, deck.sets.map(unit));
}

function heldSet(set, hand, scene) {
  const line = (card) => {
    const isHeld = hand.includes(card.id);
    const isNew = isHeld && !scene.earlier.players[YOU].hand?.includes(card.id);
    const asks = asksFor(scene.moves, card.id);
    const face = [cardFace(card), isNew && newMark(), chanceBadge(scene, asks)];
    const look = isHeld ? "held" : "missing";
    const holding = isHeld && h("span.unseen", {}, "You hold ");
    if (asks.length === 0) return h("li", {}, h(`span.${look}`, {}, holding, face));
    const label = { "aria-label": `Ask for ${card.name}${isHeld ? ", which you hold" : ""}` };
    return h("li", {}, h(`button.${look}`, { ...askButton(scene, card.id, asks), ...label }, face));
  };
  return h(
    "section.quartet",
    { ...set.style, "aria-label": set.name },
    h("header", {}, h("h3", {}, set.name), h("small", {}, set.age)),
    h("ul", {}, set.cards.map(line)),
  );
}

/** @param {import("../../types.js").QuartetsScene} scene */
export function story(scene) {
  const deck = deckOf(scene.components);
  return eventLines(scene, (event) => {
    const set = deck.card.get(event.args?.card)?.set ?? deck.set.get(event.args?.set);
    return eventLine(event, set && h("i.dot", set.style));
  });
}
