// Books of Time.

import { h } from "../../dom.js";
import { YOU } from "../../words.js";
import { board } from "./board.js";
import { prompt } from "./moves.js";

const SECRET_KINDS = ["start", "keep"];

/** @type {import("../../types.js").Game} */
export const booksOfTime = {
  id: "books-of-time",
  field: "booksOfTime",
  usualPlayers: 2,
  houseRules: {
    playLastSpread: "Play the last spread too: 16 rounds",
    rotateStartPlayer: "The first player changes each round",
  },
  howToPlay: [
    "Over 15 rounds, fill three books with pages and score the most points. Each turn has one " +
      "action: use the open pages of a book, write pages from your board, close a book, draw two " +
      "pages, advance on the tracks, or turn pages. Before or after it, take one chronicle benefit.",
    "Writing and advancing cost pens and paper; a file stands in for either. A page pays its bonus " +
      "when it is written, and again when you close its book past it or turn pages to it.",
    "At the end each book scores its top objective if it meets it. Discarding an objective as you " +
      "advance uncovers a harder one that is worth more. Topping a track scores 2 a page in its book.",
    "Whatever you can do now has a button. Click a player to see their books.",
  ],
  setup: (componentsName, rules) => ({ booksOfTime: { componentsName, rules } }),
  componentsName: (view) => view.componentsName,
  emblem: ({ booksOfTime }) =>
    booksOfTime.books.map(({ colour }) => h("i.spine", { "data-colour": colour })),
  heatGroups: () => [], // once the first pages are chosen, nobody has a hand
  board,
  prompt,

  story: ({ played, names }) =>
    played.map(({ seat, move }) => {
      const isSecret = seat !== YOU && SECRET_KINDS.includes(move.booksOfTime.kind);
      return [h("b", {}, names[seat]), ": ", isSecret ? "Choose a page in secret" : move.label];
    }),
};
