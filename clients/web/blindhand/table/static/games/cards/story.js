// What the events tell the table: the story, each seat's last turn, the last trick, and new cards.

import { h } from "../../dom.js";
import { YOU } from "../../words.js";

/** @typedef {import("../../types.js").SavedMatch["played"]} Played */

const listIn = (event, name) => JSON.parse(event.args?.[name] ?? "[]");

/** @returns {import("../../types.js").Line[]} A line for each move, with repeats as one. */
export function story({ opening, played }, /** @type {import("./deck.js").Deck} */ deck) {
  const lines = [];
  for (const events of [opening, ...played.map((step) => step.events ?? [])]) {
    const text = events.map((event) => event.text).join(" ");
    if (text === lines.at(-1)?.text) lines.at(-1).times++;
    else if (text) lines.push({ text, events, times: 1 });
  }
  const sentence = ({ code, text }) => [
    h("span", { class: { aside: code === "number_changed" } }, deck.mention(text)),
    " ",
  ];
  return lines.map(({ events, times }) => ({
    content: [events.map(sentence), times > 1 && h("span.aside", {}, `(${times} times)`)],
  }));
}

/** The place of the first move of a seat's latest turn, or -1. */
function latestTurn(/** @type {Played} */ played, seat) {
  let first = played.findLastIndex((step) => step.seat === seat);
  while (played[first - 1]?.seat === seat && !played[first - 1].endsTurn) first--;
  return first;
}

/** The events of a seat's own moves in its latest turn, and whether that was the last of all. */
export function lastTurnOf(/** @type {Played} */ played, seat) {
  const first = latestTurn(played, seat);
  const steps = first < 0 ? [] : played.slice(first).filter((step) => step.seat === seat);
  const moves = steps.flatMap(({ events = [] }) => events.filter(({ code }) => code === "move"));
  return { moves, isLatest: played.at(-1)?.seat === seat };
}

/** The cards that have come to one of the person's piles since their last turn began. */
export function newIn(/** @type {Played} */ played, /** @type {string} */ pile) {
  return played
    .slice(Math.max(latestTurn(played, YOU), 0))
    .flatMap(({ events = [] }) => events.filter(({ args }) => args?.target === pile))
    .flatMap((event) => listIn(event, "cards"));
}

/** The event, if there is one, in which a move gathered the cards of every seat, as of a trick. */
export const gatheringIn = (/** @type {Played[0]} */ step) =>
  step?.events?.find(({ args }) => args?.seats);

/** Who played what to the last trick, who took it, and whether nothing has been played since. */
export function lastTrick(/** @type {Played} */ played) {
  const step = played.findLast(gatheringIn);
  if (!step) return null;
  const event = gatheringIn(step);
  const [seats, cards] = [listIn(event, "seats"), listIn(event, "cards")];
  return {
    zone: event.args.source,
    taker: event.seat,
    plays: cards.map((id, place) => ({ id, seat: seats[place] })),
    isFresh: step === played.at(-1),
  };
}
