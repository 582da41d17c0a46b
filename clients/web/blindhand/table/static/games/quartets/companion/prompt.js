// What the companion offers between entries: the likely next thing first, and all else behind it.

import { h } from "../../../dom.js";
import { outcome, resultList } from "../../../result.js";
import { YOU } from "../../../words.js";
import { setChip } from "../deck.js";
import { openCount } from "./dialogs.js";
import { aside, choice, goOn, question } from "./questions.js";

/**
 * @param {import("./questions.js").Asking} asking
 * @param {import("./questions.js").Draft | "more" | null} draft
 * @param {(picked: any) => void} pick
 * @returns {import("../../../types.js").Prompt}
 */
export function companionPrompt(asking, draft, pick) {
  const { tracker, names } = asking;
  if (draft === "more") return { text: "What happened?", actions: everythingElse(asking) };
  if (draft) return question(asking, draft);
  if (tracker.unclaimed.length > 0) {
    const [set] = tracker.unclaimed;
    const { actions } = question(asking, { kind: "lay", set: set.id });
    return { text: ["Who laid ", setChip(set), "?"], actions };
  }
  if (tracker.isOver) {
    const scores = tracker.view.players.map(({ laid }) => laid.length);
    const winners = tracker.seats.filter((seat) => scores[seat] === Math.max(...scores));
    const actions = [resultList(scores, winners, names), anotherLay(asking)];
    return { text: outcome(winners, names), actions };
  }
  return tracker.unnamed > 0 ? ownCard(asking) : nextAsk(asking, pick);
}

function ownCard(/** @type {import("./questions.js").Asking} */ asking) {
  const { text, actions } = question(asking, { kind: "card" });
  const none = (label, isDeckEmpty) =>
    aside(label, () => asking.enter({ noDraw: { isDeckEmpty } }));
  const others = asking.tracker.isDealing
    ? asking.tracker.hand.length > 0 && none("I have no more", false)
    : [none("The deck was empty", true), none("I drew nothing", false)];
  return { text, actions: [actions, others] };
}

function nextAsk(/** @type {import("./questions.js").Asking} */ asking, pick) {
  const { tracker, names, enter } = asking;
  const seat = tracker.toMove;
  const { text, actions } =
    seat === YOU
      ? { text: "Your turn. Pick the card that you ask for.", actions: null }
      : question(asking, { kind: "ask", seat });
  const likely = (lay) =>
    choice(
      [`${names[lay.seat]} laid `, setChip(tracker.deck.set.get(lay.set))],
      () => enter({ lay }),
      `laid ${lay.set}`,
    );
  const turnOf = (other) =>
    other !== seat &&
    aside(other === YOU ? "It's my turn" : `It's ${names[other]}'s turn`, () =>
      enter({ turn: other }),
    );
  const isCrowded = names.length > 3;
  return {
    text,
    actions: [
      h(".likely", {}, tracker.likelyLays.map(likely), tracker.seemsOver && ending(asking)),
      actions,
      anotherLay(asking),
      aside("I missed that", () => enter({ gap: true })),
      isCrowded
        ? [turnOf(YOU), aside("Another's turn", () => goOn(asking, { kind: "turn" }))]
        : tracker.seats.map(turnOf),
      aside("More…", () => pick("more")),
    ],
  };
}

const anotherLay = (asking) => aside("A set was laid", () => goOn(asking, { kind: "lay" }));
const ending = ({ enter }) => choice("The game is over", () => enter({ end: true }));

function everythingElse(/** @type {import("./questions.js").Asking} */ asking) {
  const { tracker, names, enter } = asking;
  const begin = (label, draft) => choice(label, () => goOn(asking, draft));
  return [
    begin("Any other ask", { kind: "ask" }),
    begin("I drew a card", { kind: "card" }),
    begin("I do not hold a card", { kind: "lost" }),
    choice("Count the cards", () => openCount(names, tracker, enter)),
    choice("The deck is empty", () => enter({ noDraw: { isDeckEmpty: true } })),
    ending(asking),
  ];
}
