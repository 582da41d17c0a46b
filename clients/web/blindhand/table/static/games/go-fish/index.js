// Go Fish.

import { h } from "../../dom.js";
import { YOU } from "../../words.js";
import {
  answer,
  askButton,
  chanceBadge,
  newMark,
  ownSeat,
  rivals,
  whom,
  whomToAsk,
} from "../asking.js";

const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
const PLURALS = "Aces Twos Threes Fours Fives Sixes Sevens Eights Nines Tens Jacks Queens Kings";

const plural = (rank) => PLURALS.split(" ")[RANKS.indexOf(rank)];
const asksFor = (moves, rank) => moves.filter((move) => move.goFish.rank === rank);
const face = (rank) => h("span.playing-card", { "data-rank": rank });
const laidRanks = (laid) => laid.map((rank) => h("span.laid-rank", {}, rank));

/** @type {import("../../types.js").Game} */
export const goFish = {
  id: "go-fish",
  field: "goFish",
  usualPlayers: 3,
  houseRules: {},
  howToPlay: [
    "Collect all four cards of a rank. On your turn, click a rank in your hand to ask one player " +
      "for it. They must hand over all that they have, and you ask again.",
    "If they have none, you go fish: draw a card. If it is the rank that you asked for, you go " +
      "on; otherwise the turn passes. Four of a rank make a book, and most books wins.",
  ],
  setup: () => ({}),
  componentsName: () => undefined,
  emblem: () => ["7", "Q", "Q", "A"].map(face),
  heatGroups: () => RANKS.map((id) => ({ name: id, cards: [{ id, name: plural(id) }] })),

  prompt(scene) {
    const { picked, moves } = scene;
    if (picked === null) return { text: "Your turn. Pick a rank to ask for." };
    return whomToAsk(scene, plural(picked), asksFor(moves, picked), (move) => move.goFish.target);
  },

  board(/** @type {import("../../types.js").GoFishScene} */ scene) {
    const { hand = [], laid = [] } = scene.view.players[YOU];
    const stacks = RANKS.map((rank) => hand.filter((card) => card === rank))
      .filter((cards) => cards.length > 0)
      .map((cards) => stack(cards, scene));
    const speech = (ask) => ["Asked ", askWords(ask, scene.names)];
    return [
      rivals(scene, "book", laidRanks, speech),
      ownSeat(scene, "book", laidRanks(laid), stacks),
    ];
  },

  story(/** @type {import("../../types.js").GoFishScene} */ { view, names }) {
    return (view.log ?? []).map(({ ask, draw, lay }) => {
      if (ask) return [h("b", {}, names[ask.seat]), " asked ", askWords(ask, names)];
      if (lay) return [h("b", {}, names[lay.seat]), " laid ", laidRanks([lay.rank])];
      const drew = draw.caught ? "fished that very rank, and went on" : "drew a card";
      return h("span.aside", {}, `${names[draw.seat]} ${drew}.`);
    });
  },
};

function askWords(/** @type {import("../../types.js").wire.GoFishAskJson} */ ask, names) {
  const { target, rank, received } = ask;
  const reply = answer(received > 0, received > 0 ? `Got ${received}` : "Go fish");
  return [`${whom(names, target)} for ${plural(rank)} `, reply];
}

function stack(cards, scene) {
  const [rank] = cards;
  const asks = asksFor(scene.moves, rank);
  const had = scene.earlier.players[YOU].hand?.filter((card) => card === rank).length ?? 0;
  const faces = [cards.map(face), cards.length > had && newMark()];
  const holding = `you hold ${cards.length}`;
  if (asks.length === 0) {
    return h(".stack", { role: "img", "aria-label": `${plural(rank)}: ${holding}` }, faces);
  }
  const label = { "aria-label": `Ask for ${plural(rank)}: ${holding}` };
  const button = { ...askButton(scene, rank, asks), ...label };
  return h("button.stack", button, faces, chanceBadge(scene, asks));
}
