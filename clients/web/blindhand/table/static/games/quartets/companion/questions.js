// The questions that fill in an entry, one tap at a time. Every answer can be given: those that
// seem impossible only look faded.

import { h } from "../../../dom.js";
import { YOU } from "../../../words.js";
import { whom } from "../../asking.js";
import { cardFace, cardName } from "../deck.js";

/**
 * @typedef {object} Draft An entry that is still being filled in.
 * @property {"ask" | "lay" | "card" | "lost" | "turn"} kind
 * @property {number} [seat]
 * @property {string} [set]
 * @property {string} [card]
 * @property {boolean} [isUnheard]
 * @property {number} [target]
 * @property {boolean} [hit]
 * @property {boolean} [caught]
 * @property {boolean} [asksOwnAnswer] Else the person's own answer follows from their hand.
 *
 * @typedef {object} Asking
 * @property {import("./tracker.js").Tracker} tracker The game up to this entry.
 * @property {string[]} names
 * @property {(draft: Draft) => void} pick
 * @property {(entry: import("../../../types.js").Entry) => void} enter
 */

/** @returns {Draft} */
export function draftOf(/** @type {import("../../../types.js").Entry} */ entry) {
  if (entry.ask) return { kind: "ask", ...entry.ask, isUnheard: entry.ask.card === undefined };
  if (entry.lay) return { kind: "lay", ...entry.lay };
  if (entry.turn !== undefined) return { kind: "turn", seat: entry.turn };
  return { kind: entry.lost === undefined ? "card" : "lost", card: entry.lost ?? entry.card };
}

function entryOf(/** @type {Draft} */ { kind, seat, set, card, isUnheard, target, hit, caught }) {
  if (kind === "lay") return { lay: { seat, set } };
  if (kind === "turn") return { turn: seat };
  if (kind !== "ask") return { [kind]: card };
  return { ask: { seat, target, ...(isUnheard ? { set } : { card }), hit, caught } };
}

/** Asks the next question about `draft`, or enters it if there is none. */
export function goOn(/** @type {Asking} */ asking, /** @type {Draft} */ draft) {
  const others = asking.tracker.seats.filter((seat) => seat !== draft.seat);
  const next = { ...draft };
  if (next.target === next.seat) next.target = undefined;
  if (next.kind === "ask" && others.length === 1) next.target = others[0];
  if (questionFor(asking, next)) asking.pick(next);
  else asking.enter(entryOf(next));
}

/** @returns {import("../../../types.js").Prompt} */
export function question(/** @type {Asking} */ asking, /** @type {Draft} */ draft) {
  const answer = (fields) => () => goOn(asking, { ...draft, ...fields });
  return questionFor(asking, draft)({ ...asking, draft, answer });
}

function questionFor(/** @type {Asking} */ { tracker }, /** @type {Draft} */ draft) {
  const lacks = (field) => draft[field] === undefined;
  if (["card", "lost"].includes(draft.kind)) return lacks("card") && whichOwnCard;
  if (lacks("seat")) return who;
  if (draft.kind === "turn") return null;
  if (draft.kind === "lay") return lacks("set") && whichSet;
  if (lacks("card") && !draft.isUnheard) return whichCardWasAsked;
  if (lacks("target")) return whoWasAsked;
  const isPlain = draft.target === YOU && !draft.isUnheard && !draft.asksOwnAnswer;
  if (lacks("hit") && !isPlain) return whatWasTheAnswer;
  if (draft.isUnheard && draft.hit && draft.target === YOU) return whichCardWasGiven;
  const isHit = draft.hit ?? tracker.hand.includes(draft.card);
  const mayCatch = tracker.rules.catchKeepsTurn && tracker.deckSize > 0 && !draft.isUnheard;
  return mayCatch && !isHit && lacks("caught") && wasItCaught;
}

function who({ names, draft, answer }) {
  const text = { ask: "Who asked?", lay: "Who laid a set?", turn: "Whose turn is it?" }[draft.kind];
  return {
    text,
    actions: names.map((name, seat) => choice(name, answer({ seat }), `seat ${seat}`)),
  };
}

function whichSet({ tracker, names, draft, answer }) {
  const button = (set) =>
    swatch(set, set.name, tracker.mayLay(draft.seat, set), answer({ set: set.id }));
  return {
    text: `Which set did ${whom(names, draft.seat)} lay?`,
    actions: h(".picker", {}, tracker.deck.sets.map(button)),
  };
}

function whichOwnCard(asking) {
  const { tracker, draft } = asking;
  if (draft.kind === "lost") {
    const isHeld = ({ id }) => tracker.hand.includes(id);
    return { text: "Which card do you not hold?", actions: cardPicker(asking, isHeld) };
  }
  const text = tracker.isDealing
    ? `Enter your hand: ${tracker.unnamed} to go.`
    : "Which card did you draw?";
  return { text, actions: cardPicker(asking, (card) => tracker.isUnplaced(card)) };
}

function whichCardWasAsked(asking) {
  const { tracker, names, draft, answer } = asking;
  const unheard = draft.set === undefined ? "Didn't hear the card" : "Didn't hear which";
  return {
    text: `What did ${whom(names, draft.seat)} ask for?`,
    actions: [
      cardPicker(asking, (card) => tracker.mayAsk(draft.seat, card)),
      draft.seat !== YOU && aside(unheard, answer({ isUnheard: true })),
    ],
  };
}

function whichCardWasGiven(asking) {
  const { tracker, answer } = asking;
  const button = (card) => {
    const onclick = answer({ card: card.id, isUnheard: false });
    return choice(cardName(card), onclick, card.id);
  };
  const held = tracker.hand.map((id) => button(tracker.deck.card.get(id)));
  const other = aside("Another card", answer({ set: undefined, isUnheard: false }));
  return { text: "Which card did you hand over?", actions: [held, other] };
}

function whoWasAsked({ tracker, names, draft, answer }) {
  const targets = tracker.seats.filter((seat) => seat !== draft.seat);
  return {
    text: [`Whom did ${whom(names, draft.seat)} ask for `, subject(tracker, draft), "?"],
    actions: targets.map((target) => choice(names[target], answer({ target }), `seat ${target}`)),
  };
}

function whatWasTheAnswer({ tracker, names, draft, answer }) {
  return {
    text: [`Did ${whom(names, draft.target)} have `, subject(tracker, draft), "?"],
    actions: [choice("Yes", answer({ hit: true })), choice("No", answer({ hit: false }))],
  };
}

function wasItCaught({ tracker, names, draft, answer }) {
  return {
    text: [`Did ${whom(names, draft.seat)} then draw `, subject(tracker, draft), "?"],
    actions: [choice("Yes", answer({ caught: true })), choice("No", answer({ caught: false }))],
  };
}

const subject = ({ deck }, { card }) => (card === undefined ? "it" : cardName(deck.card.get(card)));

/** First the set, then one of its cards. Nothing ever changes place. */
function cardPicker({ tracker, draft, answer }, isLikely) {
  const chosen = tracker.deck.set.get(draft.set);
  const ofSet = (set) => swatch(set, set.name, set.cards.some(isLikely), answer({ set: set.id }));
  const ofCard = (card) =>
    swatch({ ...chosen, id: card.id }, cardFace(card), isLikely(card), answer({ card: card.id }));
  const buttons = chosen ? chosen.cards.map(ofCard) : tracker.deck.sets.map(ofSet);
  return h(".picker", { class: { cards: chosen } }, buttons);
}

function swatch({ id, style }, face, isLikely, onclick) {
  const attributes = { ...style, key: `swatch ${id}`, onclick, class: { unlikely: !isLikely } };
  return h("button.choice.swatch", attributes, face);
}

export const choice = (text, onclick, key = text) => h("button.choice", { key, onclick }, text);

/** A button for what is seldom needed. */
export const aside = (text, onclick, attributes = {}) =>
  h("button.quiet", { key: text, onclick, ...attributes }, text);
