// Where each move gets its button: on the thing that it uses, or else in the prompt. Every
// button shows what the server says that the move costs and gives.

import { h } from "../../dom.js";
import { capitalized, counted, signed, YOU } from "../../words.js";
import { indexOf } from "./cards.js";
import { amount, amounts, effect, GOODS } from "./effects.js";
import { icon } from "./icons.js";

/** @typedef {import("../../types.js").Move} Move */
/** @typedef {import("../../types.js").BooksScene} Scene */

/** Kinds that have their button on a page, a book or a track, and what it says. */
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

/** Kinds with too many moves to show at once, which open a menu in the prompt. */
const MENUS = { turn: "Turn pages…", refresh: "Refresh…", objective: "Discard…" };

/** What a move leaves to decide, by the name that its preview gives. */
const OPENS = {
  draws: "Draw",
  writes: "Write",
  steps: "Advance",
  actions: "Action",
  choices: "Choice",
};
/** That the first draw of two is followed by another is no gain. */
const GOES_ON = { draw: "draws", "draw-top": "draws", refresh: "draws" };

/** How long the reason for a closed move stays up. */
const REFUSAL_MS = 6000;

function kindOf(/** @type {Move} */ move) {
  const { kind, option } = move.booksOfTime;
  return kind === "advance" && option ? "objective" : kind;
}

const isHinted = ({ hint }, move) => hint?.candidates?.[0].move.notation === move.notation;

/** For screen readers, which do not see what a button lies on. */
const unseen = (text) => h("span.unseen", {}, ` ${text}`);

function fitting(kinds, fields) {
  return (/** @type {Move} */ move) =>
    kinds.includes(kindOf(move)) &&
    Object.entries(fields).every(([name, value]) => move.booksOfTime[name] === value);
}

function terms(/** @type {Scene} */ { components }, /** @type {Move} */ move) {
  const { cost = {}, gain = {}, opens = {}, bonusPages = [], scoreChange = 0 } = move.preview ?? {};
  const times = (name) => opens[name] > 1 && ` ×${opens[name]}`;
  const bonuses = bonusPages.map((id) => [
    h("span.word", {}, "then"),
    effect(indexOf(components).page.get(id).bonus),
  ]);
  const isFree = ["write", "advance"].includes(move.booksOfTime.kind) && !amounts(cost).length;
  const opened = Object.entries(OPENS)
    .filter(([name]) => opens[name] && name !== GOES_ON[kindOf(move)])
    .map(([name, text]) =>
      h("span.verb", {}, `+${text}`, times(name), opens[`paid_${name}`] && " (you pay)"),
    );
  const isIdle =
    ["close", "turn"].includes(kindOf(move)) &&
    !amounts(gain).length &&
    !opened.length &&
    !bonuses.length;
  // Leftover tokens move the score by a point or so, which is not worth a mention.
  const atTheEnd = scoreChange - (gain.points ?? 0) + (cost.points ?? 0);
  return h(
    "span.move-terms",
    {},
    isFree && h("span.word", {}, "free"),
    isIdle && h("span.word", {}, "no bonus"),
    h(
      "span.cost",
      {},
      amounts(cost, "−"),
      opens.discards && h("b", {}, "−", counted(opens.discards, "page")),
    ),
    amounts(gain, "+"),
    opened,
    bonuses,
    Math.abs(atTheEnd) > 2 &&
      h("span.tag", { class: { met: atTheEnd > 0 } }, `${signed(atTheEnd)} at the end`),
  );
}

function moveButton(/** @type {Scene} */ scene, /** @type {Move} */ move, face) {
  const { cautions } = move.preview ?? {};
  const attributes = {
    key: move.notation,
    "aria-keyshortcuts": kindOf(move) === "end" ? "E" : null,
    class: { hinted: isHinted(scene, move), wary: cautions },
    onclick: () => (cautions ? scene.pick({ confirm: move }) : scene.play(move)),
  };
  return h(
    "button.choice.move",
    attributes,
    h("b", {}, face),
    terms(scene, move),
    face !== move.label && unseen(move.label),
  );
}

/** While another step is being decided, the prompt is reason enough, and nothing is shown. */
function closedMove(/** @type {Scene} */ { moves, closed }, fits) {
  const isTelling = ({ reason }) => !["unfinished", "setting_up"].includes(reason.code);
  return moves.length > 0 && closed.filter(isTelling).find(({ move }) => fits(move));
}

/** It can be pressed, to hear why it is closed. */
function closedButton(
  scene,
  /** @type {import("../../types.js").wire.ClosedMoveJson} */ closed,
  face,
) {
  const { move, reason } = closed;
  const attributes = {
    key: move.notation,

    onclick: () => scene.pick({ closed }, REFUSAL_MS),
  };
  return h(
    "button.closed.move",
    attributes,
    h("b", {}, face),
    h("span.move-terms", {}, amounts(move.preview?.cost, "−")),
    unseen(`Not now. ${reason.text}`),
  );
}

/** The buttons of the moves of these kinds whose fields have these values. */
export function buttons(/** @type {Scene} */ scene, kinds, fields = {}) {
  const fits = fitting(kinds, fields);
  const open = scene.moves.filter(fits);
  if (open.length > 0)
    return open.map((move) => moveButton(scene, move, ON_THE_BOARD[kindOf(move)]));
  const closed = closedMove(scene, fits);
  return closed && closedButton(scene, closed, ON_THE_BOARD[kindOf(closed.move)]);
}

export function menuButton(/** @type {Scene} */ scene, kind, fields = {}) {
  const fits = fitting([kind], fields);
  const moves = scene.moves.filter(fits);
  if (moves.length === 0) {
    const closed = closedMove(scene, fits);
    return closed && closedButton(scene, closed, MENUS[kind]);
  }
  const attributes = {
    key: `${kind} ${fields.book ?? ""}`,

    class: { hinted: moves.some((move) => isHinted(scene, move)) },
    onclick: () => scene.pick({ menu: kind, moves, pages: [] }),
  };
  return h(
    "button.choice.move",
    attributes,
    h("b", {}, MENUS[kind]),
    fields.book && unseen(`the ${fields.book} objective…`),
  );
}

/** @returns {import("../../types.js").Prompt} */
export function prompt(/** @type {Scene} */ scene) {
  const { view, moves, picked, pick, play, undo } = scene;
  const back = h("button.quiet", { key: "back", onclick: () => pick(null) }, "Back");
  if (picked?.confirm) {
    const move = picked.confirm;
    const text = move.preview.cautions.map((caution) => caution.text).join(" ");
    return {
      text,
      actions: [
        h("button.choice", { key: "sure", onclick: () => play(move) }, "Do it anyway"),
        back,
      ],
    };
  }
  if (picked?.menu) {
    const { text, actions } = menu(scene);
    return { text, actions: [actions, back], isTall: picked.menu === "turn" };
  }
  if (picked?.closed) {
    const text = h("span", { role: "status" }, `Not now. ${picked.closed.reason.text}`);
    return { text, actions: h("button.quiet", { key: "back", onclick: () => pick(null) }, "OK") };
  }
  const others = moves.filter((move) => !(kindOf(move) in ON_THE_BOARD || kindOf(move) in MENUS));
  const purse = h(
    "span.purse",
    {},
    GOODS.map((good) => amount(good, view.players[YOU][good])),
  );
  return {
    text: view.prompt,
    actions: [
      purse,
      menuButton(scene, "turn"),
      others.map((move) => moveButton(scene, move, move.label)),
      undo,
    ],
  };
}

function menu(/** @type {Scene} */ scene) {
  const { menu: kind, moves } = scene.picked;
  if (kind === "refresh") return refreshMenu(scene);
  if (kind === "objective") {
    const text = `Advance in ${capitalized(moves[0].booksOfTime.book)} and discard its objective, for which benefit?`;
    return {
      text,
      actions: moves.map((move) => moveButton(scene, move, `Benefit ${move.booksOfTime.option}`)),
    };
  }
  const face = ({ booksOfTime: { books } }) =>
    books.length === 3
      ? "All three"
      : books.map((colour) => [icon("book", colour), `${capitalized(colour)} `]);
  return {
    text: "Turn a page in which books?",
    actions: moves.toReversed().map((move) => moveButton(scene, move, face(move))),
  };
}

/** One switch for each page on offer, in place of a button for every combination. */
function refreshMenu(/** @type {Scene} */ scene) {
  const { view, components, picked, pick } = scene;
  const { moves, pages } = picked;
  const best = moves.find((move) => isHinted(scene, move))?.booksOfTime.pages;
  const toggle = (id, place) => {
    const { name, colour } = indexOf(components).page.get(id);
    const isOn = pages.includes(id);
    const onclick = () =>
      pick({ ...picked, pages: isOn ? pages.filter((it) => it !== id) : [...pages, id] });
    const attributes = {
      key: `refresh ${id}`,
      "aria-pressed": isOn,
      class: { hinted: best?.includes(id) },
      onclick,
    };
    return h("button.choice.switch", attributes, icon("page", colour), ` ${place + 1}. ${name}`);
  };
  const chosen = moves.find(
    ({ booksOfTime }) =>
      booksOfTime.pages.length === pages.length &&
      booksOfTime.pages.every((id) => pages.includes(id)),
  );
  return {
    text: "Discard which pages from the offer?",
    actions: [
      view.offer.map((id, place) => id && toggle(id, place)),
      chosen && moveButton(scene, chosen, "Refresh"),
    ],
  };
}
