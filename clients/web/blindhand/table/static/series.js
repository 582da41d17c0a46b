// Hands that add up to a match.

import { h, panel } from "./dom.js";
import { tallied } from "./result.js";

/**
 * How a match stands, or null for a single game.
 * @param {import("./types.js").Game} game
 * @param {import("./types.js").SavedMatch} saved
 */
export function seriesOf(game, { terms, earlierHands = [], over, isEndedEarly, scores }) {
  if (!terms?.isMatch || !game.matchTo) return null;
  const hands = over && !isEndedEarly ? [...earlierHands, scores] : earlierHands;
  const points = hands.map((hand) => hand.map((score) => tallied(game, score)));
  const totals = scores.map((_, seat) => points.reduce((sum, hand) => sum + hand[seat], 0));
  const best = game.tally === "penalties" ? Math.min(...totals) : Math.max(...totals);
  const leaders = [...totals.keys()].filter((seat) => totals[seat] === best);
  const hasTeams = game.teams?.flat().length === totals.length;
  const isOneSide =
    leaders.length === 1 ||
    (hasTeams && game.teams.some((team) => leaders.every((seat) => team.includes(seat))));
  // A tie at the top is played off.
  const isOver = isOneSide && totals.some((total) => Math.abs(total) >= game.matchTo);
  return { hands, points, totals, leaders, isOver, target: game.matchTo };
}

/** @param {ReturnType<typeof seriesOf>} series */
export function scoreSheet({ points, totals, target }, /** @type {string[]} */ names) {
  const row = (tag, label, figures) =>
    h(
      tag,
      {},
      h("th", { scope: "row" }, label),
      figures.map((it) => h("td", {}, String(it).replace("-", "−"))),
    );
  const sheet = h(
    "table.score-sheet",
    {},
    h(
      "tr",
      {},
      h("td"),
      names.map((name) => h("th", { scope: "col" }, name)),
    ),
    points.map((hand, place) => row("tr", `Hand ${place + 1}`, hand)),
    row("tr.total", "Total", totals),
  );
  return panel(`Match to ${target}`, { class: { series: true }, tabindex: 0 }, sheet);
}
