// Where each legal move gets its button: on the thing that it uses, or else in the prompt.

import { h } from "../../dom.js";
import { capitalized, listed } from "../../words.js";
import { kitOf } from "./pages.js";

/** Kinds that board.js puts on a page, a book or a track, and what their buttons say. */
const ON_THE_BOARD = {
  start: "Write",
  keep: "Keep",
  chronicle: "Take",
  activate: "Use",
  write: "Write",
  discard: "Discard",
  close: "Close",
  draw: "Draw",
  "draw-top": "Draw",
  advance: "Advance",
};

/** Kinds with too many moves to list at once: the prompt opens them as a menu. */
const MENUS = {
  turn: { title: "Turn pages", question: "Turn a page in which books?" },
  refresh: { title: "Refresh the offer", question: "Pay 2 points to discard which pages?" },
  objective: { title: "Discard an objective", question: "Advance, and give up which objective?" },
};

function kindOf(/** @type {import("../../types.js").Move} */ move) {
  const { kind, option } = move.booksOfTime;
  return kind === "advance" && option ? "objective" : kind;
}

const isHinted = ({ hint }, move) => hint?.candidates?.[0].move.notation === move.notation;

function moveButton(scene, move, text) {
  const attributes = {
    key: move.notation,
    title: move.label,
    "aria-label": text === move.label ? null : `${text}: ${move.label}`,
    class: { hinted: isHinted(scene, move) },
    onclick: () => scene.play(move),
  };
  return h("button.choice", attributes, text);
}

/** The buttons of the legal moves of these kinds whose fields have these values. */
export function buttons(scene, kinds, fields = {}) {
  const fits = ({ booksOfTime }) =>
    Object.entries(fields).every(([name, value]) => booksOfTime[name] === value);
  return scene.moves
    .filter((move) => kinds.includes(kindOf(move)) && fits(move))
    .map((move) => moveButton(scene, move, ON_THE_BOARD[kindOf(move)]));
}

/** @returns {import("../../types.js").Prompt} */
export function prompt(/** @type {import("../../types.js").BooksScene} */ scene) {
  const { view, moves, picked, pick } = scene;
  const ofKind = (kind) => moves.filter((move) => kindOf(move) === kind);
  if (picked !== null) {
    const entries = ofKind(picked).map((move) =>
      moveButton(scene, move, menuText(scene.components, move)),
    );
    const back = h("button.quiet", { key: "back", onclick: () => pick(null) }, "Back");
    return { text: MENUS[picked].question, actions: [entries, back] };
  }
  const menu = (kind) => {
    const hinted = ofKind(kind).some((move) => isHinted(scene, move));
    const attributes = { key: kind, class: { hinted }, onclick: () => pick(kind) };
    return ofKind(kind).length > 0 && h("button.choice", attributes, `${MENUS[kind].title}…`);
  };
  const others = moves.filter((move) => !(kindOf(move) in ON_THE_BOARD || kindOf(move) in MENUS));
  return {
    text: view.prompt,
    actions: [
      Object.keys(MENUS).map(menu),
      others.map((move) => moveButton(scene, move, move.label)),
    ],
  };
}

function menuText(components, /** @type {import("../../types.js").Move} */ move) {
  const { books, pages } = move.booksOfTime;
  if (books) return listed(books.map(capitalized));
  return pages ? listed(pages.map((id) => kitOf(components).page.get(id).name)) : move.label;
}
