// Go Fish.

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
  usualPlayers: 3,
  unit: "book",
  idleRules: ["hostPassesTurn"],
  howToPlay: (_info, { bookSize, giveOne, oneAskPerTurn, catchKeepsTurn }) => [
    `Collect books, each of ${bookSize === 2 ? "a pair" : "all four cards of a rank"}. On your ` +
      "turn, click a rank in your hand to ask one player for it. They must hand over " +
      `${giveOne ? "one" : "all that they have"}, and ` +
      `${oneAskPerTurn ? "the turn passes" : "you ask again"}.`,
    "If they have none, you go fish: draw a card, and the turn passes" +
      `${catchKeepsTurn ? ", unless it is the rank that you asked for" : ""}. Most books wins.`,
  ],
  setup: (_cards, rules) => ({ goFish: { rules } }),
  emblem: () => ["7", "Q", "Q", "A"].map(face),

  heatGroups(/** @type {import("../../types.js").GoFishScene} */ { view }) {
    const { hand = [] } = view.players[YOU];
    const group = (name, isHeld) => ({
      name,
      cards: RANKS.filter((id) => hand.includes(id) === isHeld).map((id) => ({
        id,
        name: plural(id),
      })),
    });
    return [group("Ranks you hold", true), group("Other ranks", false)];
  },

  prompt(scene) {
    const { picked, moves } = scene;
    if (picked === null) return { text: "Your turn. Pick a rank to ask for." };
    return whomToAsk(scene, plural(picked), asksFor(moves, picked), (move) => move.goFish.target);
  },

  board(/** @type {import("../../types.js").GoFishScene} */ scene) {
    const { hand = [], laid = [] } = scene.view.players[YOU];
    const stacks = RANKS.filter(
      (rank) => hand.includes(rank) || asksFor(scene.moves, rank).length > 0,
    ).map((rank) => stack(rank, scene));
    const speech = ({ target, rank, received }) => [
      `${plural(rank)} from ${whom(scene.names, target)} `,
      answer(received > 0, received > 0 ? `Got ${received}` : "Go fish"),
    ];
    return [
      rivals(scene, "book", laidRanks, speech),
      ownSeat(scene, "book", laidRanks(laid), stacks),
    ];
  },

  story: (scene) =>
    eventLines(scene, (event) =>
      eventLine(event, event.args?.rank && laidRanks([event.args.rank])),
    ),
};

/** With no cards, it is a rank that house rules let the person ask for all the same. */
function stack(rank, scene) {
  const cards = scene.view.players[YOU].hand?.filter((card) => card === rank) ?? [];
  const asks = asksFor(scene.moves, rank);
  const had = scene.earlier.players[YOU].hand?.filter((card) => card === rank).length ?? 0;
  const faces = [
    cards.length > 0 ? cards.map(face) : h("span.playing-card.absent", { "data-rank": rank }),
    cards.length > had && newMark(),
  ];
  const holding = `you hold ${cards.length}`;
  if (asks.length === 0) {
    return h(".stack", { role: "img", "aria-label": `${plural(rank)}: ${holding}` }, faces);
  }
  const label = { "aria-label": `Ask for ${plural(rank)}: ${holding}` };
  const button = { ...askButton(scene, rank, asks), ...label };
  return h("button.stack", button, faces, chanceBadge(scene, asks));
}
