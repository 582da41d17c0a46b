// How a game ended.

import { h } from "./dom.js";
import { listed, YOU } from "./words.js";

export function outcome(/** @type {number[]} */ winners, /** @type {string[]} */ names) {
  if (winners.length === 0) return "Nobody wins.";
  const who = listed(winners.map((seat) => names[seat]));
  if (winners.length > 1) return `${who} share the win.`;
  return winners[0] === YOU ? "You win!" : `${who} wins.`;
}

/** A score as players count it, which for some games is not as the referee does. */
export function tallied(/** @type {import("./types.js").Game} */ { tally }, score) {
  return tally === "penalties" ? 0 - score : tally === "gains" ? Math.max(score, 0) : score;
}

export function resultList(scores, winners, names, points = scores) {
  const ranked = [...scores.keys()].sort((a, b) => scores[b] - scores[a]);
  const entry = (seat) =>
    h("li", { class: { won: winners.includes(seat) } }, names[seat], " ", h("b", {}, points[seat]));
  return h("ol.result", { "aria-label": "Final scores" }, ranked.map(entry));
}
