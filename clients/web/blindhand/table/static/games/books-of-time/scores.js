// Where the points come from: during the game, and on the final score sheet.

import { h } from "../../dom.js";
import { capitalized } from "../../words.js";
import { icon } from "./icons.js";

export function scoreParts(
  /** @type {import("../../types.js").wire.BooksOfTimeScoreJson} */ score,
) {
  const parts = ["objectives", "tracks", "leftovers"]
    .filter((source) => score[source])
    .map((source) => `${source} ${score[source]}`);
  return `${score.total} if it ended now${parts.length > 0 ? ` (${parts.join(", ")})` : ""}`;
}

export function scoreSheet(/** @type {import("../../types.js").BooksScene} */ { view, names }) {
  const { players } = view;
  const row = (label, pointsOf, tag = "tr") =>
    h(
      tag,
      {},
      h("th", { scope: "row" }, label),
      players.map((player) => h("td", {}, pointsOf(player) || "–")),
    );
  const byBook = (noun, pointsOf) =>
    players[0].books.map(({ colour }, place) =>
      row([icon("book", colour), ` ${capitalized(colour)} ${noun}`], ({ books }) =>
        pointsOf(books[place]),
      ),
    );
  const heading = (name, seat) =>
    h("th", { scope: "col" }, h("i.marker", { "data-seat": seat }), ` ${name}`);
  return h(
    "table.score-sheet",
    {},
    h("caption", {}, "Score sheet"),
    h("tr", {}, h("td"), names.map(heading)),
    row([icon("points"), " Points earned in play"], ({ score }) => score.points),
    byBook("objective", ({ objective }) => objective?.met && objective.points),
    byBook("track", ({ trackPoints }) => trackPoints),
    row([icon("pens"), " Leftover tokens"], ({ score }) => score.leftovers),
    row("Total", ({ score }) => String(score.total), "tr.total"),
    row([icon("files"), " Files, which break a tie"], ({ files }) => files, "tr.tie"),
  );
}
