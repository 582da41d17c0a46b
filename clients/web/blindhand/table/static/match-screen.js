// Runs a game against bots: their turns, the person's moves, hints, and the review at the end.

import { Advice } from "./advice.js";
import { pause } from "./api.js";
import { download, h, openDialog, redraw, select } from "./dom.js";
import { Match } from "./match.js";
import { requestButton } from "./request.js";
import { Review } from "./review.js";
import { prefer, preferences } from "./storage.js";
import { componentsNamed, Table } from "./table.js";
import { showError } from "./trouble.js";
import { capitalized, NAMES, outcome, YOU } from "./words.js";

/** The least time that a bot's move takes, so that a person can follow it. */
const PACE_MS = { relaxed: 2600, steady: 1400, brisk: 500, instant: 0 };

/** @type {import("./types.js").Show} */
export async function showMatch(screen, game, info, saved) {
  const match = new Match(screen.api, saved);
  await match.look();

  const names = NAMES.slice(0, saved.scores.length);
  const components = componentsNamed(info, game.componentsName(match.view[game.field]));
  const table = new Table(screen, game, draw);
  const advice = new Advice(screen, draw);
  const review = new Review(screen.api, match, draw);
  let beforeOwnMove = match.view;

  function draw() {
    const { over, toMove, played, scores, winners } = match.saved;
    const scene = {
      view: (review.shown?.view ?? match.view)[game.field],
      earlier: (review.shown?.view ?? beforeOwnMove)[game.field],
      components,
      names,
      played: played.slice(0, review.shown?.index),
      moves: match.moves,
      hint: advice.hint,
      play: (move) => play(move).catch(showError),
    };
    if (over) {
      const actions = review.shown ? review.backButton() : endActions();
      const text = review.shown ? review.caption(names) : outcome(winners, names);
      const result = !review.shown && resultList(scores, winners, names);
      table.draw(scene, { text, actions: [result, actions] }, review.panel(names));
    } else {
      const waiting = toMove !== YOU && { text: `${names[toMove]} is playing…`, waiting: true };
      table.draw(scene, waiting, advice.panel(scene));
    }
  }

  function request() {
    const state = match.saved.over ? review.shown?.view : match.view;
    return state && { state, seat: YOU, level: saved.level };
  }

  function endActions() {
    const record = () => download(`${game.id}-record.json`, match.record);
    return [
      h("a.button.primary", { href: "#lobby", key: "again" }, "Play again"),
      h("button", { key: "record", onclick: record }, "Save the record"),
    ];
  }

  async function play(move) {
    if (!match.moves.length) return; // a second click, while the first is on its way
    beforeOwnMove = match.view;
    await match.play(move);
    await goOn();
  }

  async function goOn() {
    while (match.botIsToMove) {
      show();
      const pace = pause(PACE_MS[preferences().pace], screen.signal);
      const [move] = await Promise.all([match.botsMove(), pace]);
      await match.play(move);
    }
    show();
  }

  function show() {
    const always = match.moves.length > 0 && preferences().alwaysHint;
    advice.turnTo(
      match.saved.over ? null : { state: match.view, seat: YOU, seed: match.seed },
      always,
    );
    table.moveOn();
  }

  const paces = Object.keys(PACE_MS).map((pace) => [pace, capitalized(pace)]);
  const onchange = ({ target }) => prefer({ pace: target.value });
  redraw(
    screen.tools,
    h("h1", {}, info.name),
    select("Pace", paces, preferences().pace, { onchange }),
    h("button", { onclick: () => showHelp(game, info) }, "Help"),
    requestButton(request),
  );
  await goOn();
}

function resultList(scores, winners, names) {
  const ranked = [...scores.keys()].sort((a, b) => scores[b] - scores[a]);
  const entry = (seat) =>
    h("li", { class: { won: winners.includes(seat) } }, names[seat], " ", h("b", {}, scores[seat]));
  return h("ol.result", { "aria-label": "Final scores" }, ranked.map(entry));
}

function showHelp(game, info) {
  const keys = [
    ["Arrows, Tab", "go from choice to choice"],
    ["Enter, Space", "take it"],
    ["Esc", "go back"],
    ["H", "ask for a hint"],
    ["P", "play the hinted move"],
  ];
  openDialog(
    `How to play ${info.name}`,
    game.howToPlay.map((paragraph) => h("p", {}, paragraph)),
    h(
      "dl.keys",
      {},
      keys.map(([key, effect]) => [h("dt", {}, h("kbd", {}, key)), h("dd", {}, effect)]),
    ),
  );
}
