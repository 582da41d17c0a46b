// What the companion asks next. Each answer either adds to a draft or completes an entry.

import { h } from "../../dom.js";
import { outcome, YOU } from "../../words.js";
import { whom } from "../asking.js";
import { cardName } from "./deck.js";

/**
 * @typedef {object} Asking
 * @property {import("./tracker.js").Tracker} tracker
 * @property {string[]} names
 * @property {{set?: string, card?: string, target?: number, layer?: number} | null} draft
 * @property {(draft: object) => void} pick
 * @property {(entry: import("./tracker.js").Entry) => void} enter
 */

/** @returns {import("../../types.js").Prompt} */
export function nextQuestion(/** @type {Asking} */ asking) {
  const { tracker, names, draft } = asking;
  if (tracker.toMove === undefined) return { text: outcome(winnersOf(tracker), names) };
  if (tracker.unnamed > 0) return whichCardCame(asking);
  if (draft?.layer !== undefined) return whichSetWasLaid(asking);
  if (draft?.card === undefined) return whichCardWasAsked(asking);
  if (draft.target === undefined) return whoWasAsked(asking);
  return whatWasTheAnswer(asking);
}

function winnersOf({ laid }) {
  const most = Math.max(...laid.map((sets) => sets.length));
  return [...laid.keys()].filter((seat) => laid[seat].length === most);
}

function whichCardCame(/** @type {Asking} */ asking) {
  const { tracker, enter } = asking;
  const text =
    tracker.log.length > 0
      ? "Which card did you draw?"
      : `Enter your hand: ${tracker.unnamed} to go.`;
  const isUnplaced = (card) => tracker.isUnplaced(card);
  return { text, actions: cardPicker(asking, isUnplaced, ({ id }) => enter({ card: id })) };
}

function whichCardWasAsked(/** @type {Asking} */ asking) {
  const { tracker, names, draft, pick } = asking;
  const seat = tracker.toMove;
  const layButton = (layer) =>
    choice(`${names[layer]} laid a set`, () => pick({ layer }), { key: `lay ${layer}` });
  const lays = draft ? [] : tracker.mayLay.map(layButton);
  if (seat === YOU) return { text: "Your turn. Pick the card that you ask for.", actions: lays };

  const targets = targetsOf(tracker);
  const onCard = ({ id }) =>
    targets.length === 1 ? aim(asking, id, targets[0]) : pick({ card: id });
  const picker = cardPicker(asking, (card) => tracker.canAsk(seat, card), onCard);
  return { text: `What did ${names[seat]} ask for?`, actions: [picker, lays] };
}

function whoWasAsked(/** @type {Asking} */ asking) {
  const { tracker, names, draft } = asking;
  const button = (target) =>
    choice(names[target], () => aim(asking, draft.card, target), { key: `target ${target}` });
  const card = cardName(tracker.deck.card.get(draft.card));
  return {
    text: [`Whom did ${whom(names, tracker.toMove)} ask for `, card, "?"],
    actions: targetsOf(tracker).map(button),
  };
}

/** The person's own answer needs no asking. */
function aim(/** @type {Asking} */ { tracker, pick, enter }, card, target) {
  if (target === YOU) enter({ ask: { target, card, hit: tracker.hand.includes(card) } });
  else pick({ card, target });
}

function whatWasTheAnswer(/** @type {Asking} */ { tracker, names, draft, enter }) {
  const { card, target } = draft;
  const button = (text, hit) => choice(text, () => enter({ ask: { target, card, hit } }));
  return {
    text: [`Did ${names[target]} have `, cardName(tracker.deck.card.get(card)), "?"],
    actions: [button("Yes", true), button("No", false)],
  };
}

function whichSetWasLaid(/** @type {Asking} */ { tracker, names, draft, enter }) {
  const seat = draft.layer;
  const sets = tracker.deck.sets.filter((set) => tracker.canLay(seat, set));
  const buttons = sets.map((set) => swatch(set, set, () => enter({ lay: { seat, set: set.id } })));
  return { text: `Which set did ${names[seat]} lay?`, actions: h(".picker", {}, buttons) };
}

/** First the set, then one of its cards. What cannot be is greyed, so nothing changes place. */
function cardPicker(/** @type {Asking} */ { tracker, draft, pick }, isPossible, onCard) {
  const chosen = tracker.deck.set.get(draft?.set);
  const buttons = chosen
    ? chosen.cards.map((card) => swatch(card, chosen, isPossible(card) && (() => onCard(card))))
    : tracker.deck.sets.map((set) =>
        swatch(set, set, set.cards.some(isPossible) && (() => pick({ set: set.id }))),
      );
  return h(".picker", { class: { cards: chosen } }, buttons);
}

function swatch({ id, name }, { style }, onclick) {
  if (!onclick) return h("button.swatch", { ...style, disabled: true }, name);
  return choice(name, onclick, { ...style, key: `swatch ${id}`, class: { swatch: true } });
}

const targetsOf = (tracker) => tracker.seatsWithCards.filter((seat) => seat !== tracker.toMove);

const choice = (text, onclick, attributes = {}) =>
  h("button.choice", { key: text, onclick, ...attributes }, text);
