// Books of Time.

import { h } from "../../dom.js";
import { board } from "./board.js";
import { GOODS } from "./effects.js";
import { icon } from "./icons.js";
import { prompt } from "./moves.js";
import { story } from "./story.js";

/** @type {import("../../types.js").Game} */
export const booksOfTime = {
  id: "books-of-time",
  usualPlayers: 2,
  howToPlay: () => [
    "Over 15 rounds, fill three books with pages and score the most points. Each turn has one " +
      "action: use the open pages of a book, write pages from your board, close a book, draw two " +
      "pages, advance on the tracks, or turn pages. Before or after it, take one chronicle benefit.",
    "Writing and advancing cost pens and paper; a file stands in for either. A page pays its bonus " +
      "when it is written, and again when you close its book past it or turn pages to it.",
    "At the end each book scores its top objective if it meets it. Discarding an objective as you " +
      "advance uncovers a harder one that is worth more. Topping a track scores 2 a page in its book.",
    "Each button shows what it costs and gives. Press a faded one to hear why it is closed, a " +
      "page's title to read it in words, or a player to see their books. Undo goes back to the " +
      "start of your turn, or to the last page that was turned up.",
    legend(),
  ],
  keys: [
    ["U", "take back a move"],
    ["E", "end the turn"],
  ],
  setup: (componentsName, rules) => ({ booksOfTime: { componentsName, rules } }),
  cardsIn: (view) => view.componentsName,
  emblem: ({ components }) =>
    components[0].booksOfTime.books.map(({ colour }) => h("i.spine", { "data-colour": colour })),
  board,
  prompt,
  story,

  beforeNextTurn({ booksOfTime: after }, { booksOfTime: before }) {
    const pages = (view) => JSON.stringify([view.deckSize, view.deckTopFront, view.offer]);
    if (pages(after) !== pages(before)) return null;
    const { chronicle, round, roundsLeft, bookmarkReached, toMove, phase } = before;
    return {
      booksOfTime: { ...after, chronicle, round, roundsLeft, bookmarkReached, toMove, phase },
    };
  },
};

function legend() {
  const entries = [
    ...GOODS.map((good) => [icon(good), good]),
    [icon("page", "science"), "a page of that colour, or of any if it is grey"],
    [icon("book", "industry"), "your book of that colour"],
    [icon("step", "trade"), "a step on that track"],
  ];
  return entries.map(([picture, text]) => h("span.legend", {}, picture, ` ${text}`));
}
