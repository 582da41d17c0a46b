// A table for any game: the view as it comes, and a button for each legal move.

import { h } from "../../dom.js";
import { eventLines } from "../../table.js";
import { spaced } from "../../words.js";

/** @returns {import("../../types.js").Game} */
export function plainGame(/** @type {import("../../types.js").GameInfo} */ info) {
  return {
    id: info.id,
    usualPlayers: info.minPlayers,
    howToPlay: ({ description }) => [
      description,
      "The table shows all that your seat may see, as the game's own code gives it. " +
        "Seats are numbered from 0, and you are seat 0.",
    ],
    setup: (_cards, options) => (info.custom ? { custom: { options } } : {}),
    emblem: ({ name }) => h("span.monogram", {}, [...name][0]),
    prompt: (scene) => ({
      text: "Your turn.",
      actions: scene.moves.map((move) => moveButton(scene, move)),
      isTall: true,
    }),
    board: (scene) => [
      seats(scene),
      h(
        "section.view",
        { "aria-label": "What you see" },
        data(info.custom ? scene.view.view : scene.view),
      ),
    ],
    story: (scene) => eventLines(scene, ({ text }) => text),
  };
}

function moveButton({ hint, play }, /** @type {import("../../types.js").Move} */ move) {
  const hinted = hint?.candidates?.[0].move.notation === move.notation;
  const attributes = { key: move.notation, class: { hinted }, onclick: () => play(move) };
  return h("button.choice", attributes, move.label || move.notation);
}

function seats(/** @type {import("../../types.js").Scene} */ { names }) {
  const seat = (name, number) => h("li", {}, h("small", {}, `Seat ${number} `), h("b", {}, name));
  return h("ul.seat-list", { "aria-label": "Seats" }, names.map(seat));
}

const isFlat = (value) => value === null || typeof value !== "object";

/** Any JSON. An object's keys arrive in no order, so they are sorted. */
function data(value) {
  if (value === null || value === "") return h("span.datum", {}, "–");
  if (typeof value === "boolean") return h("span.datum", {}, value ? "yes" : "no");
  if (isFlat(value))
    return h("span.datum", { class: { text: typeof value === "string" } }, String(value));
  const entries = Object.entries(value);
  if (entries.length === 0) return h("span.datum", {}, "none");
  if (Array.isArray(value) && value.every(isFlat)) return h(".data-row", {}, value.map(data));
  if (!Array.isArray(value))
    entries.sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
  const entry = ([key, each]) => h("div", {}, h("dt", {}, spaced(key)), h("dd", {}, data(each)));
  return h("dl", { class: { list: Array.isArray(value) } }, entries.map(entry));
}
