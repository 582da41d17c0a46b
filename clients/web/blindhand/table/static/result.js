// How a game ended.

import { h } from "./dom.js";
import { listed, YOU } from "./words.js";

export function outcome(
  /** @type {number[]} */ winners,
  /** @type {string[]} */ names,
  prize = "",
  teams = [],
) {
  if (winners.length === 0) return "Nobody wins.";
  const who = listed(winners.map((seat) => names[seat]));
  const isTeam =
    teams.flat().length === names.length && teams.some((team) => `${team}` === `${winners}`);
  if (winners.length > 1 && !isTeam) return `${who} share ${prize || "the win"}.`;
  const verb = winners.length > 1 || winners[0] === YOU ? "win" : "wins";
  return `${who} ${verb}${prize && ` ${prize}`}${winners.includes(YOU) ? "!" : "."}`;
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
