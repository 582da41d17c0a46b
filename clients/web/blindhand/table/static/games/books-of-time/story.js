// What has happened, a turn at a time, in the server's words.

import { h } from "../../dom.js";
import { YOU } from "../../words.js";
import { indexOf } from "./cards.js";
import { GOODS, net } from "./effects.js";
import { icon } from "./icons.js";

/** Each turn's seat and events. */
function turnsIn(/** @type {import("../../types.js").SavedMatch["played"]} */ played) {
  const turns = [];
  for (const [index, { seat, events }] of played.entries()) {
    const before = played[index - 1];
    if (!before || before.endsTurn || before.seat !== seat) turns.push({ seat, events: [] });
    turns.at(-1).events.push(...events);
  }
  return turns;
}

function heading({ seat, events }, names) {
  const own = events.filter((event) => event.seat === seat);
  const change = (good) =>
    own.reduce((sum, { gain, cost }) => sum + (gain?.[good] ?? 0) - (cost?.[good] ?? 0), 0);
  const changes = Object.fromEntries(GOODS.map((good) => [good, change(good)]));
  return h(
    "span.turn-heading",
    {},
    h("i.marker", { "data-seat": seat }),
    h("b", {}, names[seat]),
    net(changes),
  );
}

/** @returns {import("../../types.js").Line[]} */
export function story({ played, names }) {
  const event = ({ text, seat }) => h("p", { class: { round: seat === undefined } }, text);
  return turnsIn(played).map((turn) => ({
    content: [heading(turn, names), turn.events.map(event)],
  }));
}

/** The bots' turns since the person's last one, under the prompt. Each opens to its sentences. */
export function recap(/** @type {import("../../types.js").BooksScene} */ scene) {
  const turns = turnsIn(scene.played);
  const last = turns.findLastIndex(({ seat }) => seat !== YOU);
  if (last < 0) return null;
  const first = turns.findLastIndex(({ seat }, index) => seat === YOU && index < last) + 1;
  const pages = indexOf(scene.components).page;
  const entry = (turn) => {
    // Both pages of a book make one use of it.
    const firstUse = (book) =>
      turn.events.find(({ code, args }) => code === "activate" && args.book === book);
    const deeds = turn.events
      .filter((event) => event.code !== "activate" || event === firstUse(event.args.book))
      .map((event) => deed(event, pages));
    const sentences = turn.events.map(({ text }) => text).join(" ");
    return h(
      "details",
      { key: turns.indexOf(turn) },
      h("summary", {}, heading(turn, scene.names), deeds),
      sentences,
    );
  };
  const isSecret = ({ events }) => events.some(({ code }) => code === "secret_choice");
  const latest = turns.slice(first, last + 1).filter((turn) => !isSecret(turn));
  if (latest.length === 0) return null;
  return h("section.recap", { "aria-label": "The others' last turns" }, latest.map(entry));
}

/** A token for one of the events that matter to a rival. */
function deed(/** @type {import("../../types.js").wire.EventJson} */ { code, args, text }, pages) {
  const page = pages.get(args?.page);
  const card = () => [icon("page", page.colour), page.name];
  const token = {
    laid_out: () => ["Wrote", card()],
    write: () => ["Wrote", card()],
    draw: () => ["Drew", card()],
    "draw-top": () => ["Drew", card()],
    chronicle: () => "Chronicle",
    refresh: () => "Refreshed",
    activate: () => ["Used", icon("book", args.book)],
    close: () => ["Closed", icon("book", args.book)],
    advance: () => ["Climbed", icon("step", args.book)],
    turn: () => ["Turned", args.books.split(" ").map((colour) => icon("book", colour))],
    objective_met: () => [`Met ${args.points}`, icon("points")],
  }[code];
  return token && h("span.deed", { role: "img", "aria-label": text }, token());
}
