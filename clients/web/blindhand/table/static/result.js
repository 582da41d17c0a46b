// How a game ended.

import { h } from "./dom.js";
import { listed, YOU } from "./words.js";

export function outcome(/** @type {number[]} */ winners, /** @type {string[]} */ names) {
  const who = listed(winners.map((seat) => names[seat]));
  if (winners.length > 1) return `${who} share the win.`;
  return winners[0] === YOU ? "You win!" : `${who} wins.`;
}

export function resultList(scores, winners, names) {
  const ranked = [...scores.keys()].sort((a, b) => scores[b] - scores[a]);
  const entry = (seat) =>
    h("li", { class: { won: winners.includes(seat) } }, names[seat], " ", h("b", {}, scores[seat]));
  return h("ol.result", { "aria-label": "Final scores" }, ranked.map(entry));
}
