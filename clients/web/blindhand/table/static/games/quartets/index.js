// QUARTETnary, and Quartets with any deck that the server has loaded.

import { h } from "../../dom.js";
import { whomToAsk } from "../asking.js";
import { asksFor, board, heatGroups, story } from "./board.js";
import { companion } from "./companion/index.js";
import { cardName, deckOf } from "./deck.js";

/** @type {import("../../types.js").Game} */
export const quartets = {
  id: "quartetnary",
  usualPlayers: 3,
  unit: "set",
  idleRules: ["hostPassesTurn"],
  howToPlay: (_info, { oneAskPerTurn }) => [
    "Collect whole sets. On your turn, ask one player for a card that you lack, from a set of " +
      "which you hold at least one: click a dashed card in your hand.",
    `If they have it, it is yours${oneAskPerTurn ? "" : " and you ask again"}. If not, you draw ` +
      "and the turn passes on. A full set is laid at once, and the most sets wins.",
    "Everyone hears every ask, so each one gives something away.",
  ],
  setup: (deckName, rules) => ({ quartets: { deckName, rules } }),
  cardsIn: (view) => view.deckName,
  emblem: (info) => deckOf(info.components[0]).sets.map((set) => h("i.stratum", set.style)),
  heatGroups,
  board,
  story,
  companion,

  prompt(scene) {
    const { picked, moves, components } = scene;
    if (picked === null) return { text: "Your turn. Pick a card to ask for." };
    const card = cardName(deckOf(components).card.get(picked));
    return whomToAsk(scene, card, asksFor(moves, picked), (move) => move.quartets.target);
  },
};
