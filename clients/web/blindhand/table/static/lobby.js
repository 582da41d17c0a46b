// The first screen: a form for each game, and a way back into saved ones.

import { checkbox, field, h, redraw, select } from "./dom.js";
import { GAMES } from "./games/index.js";
import { deal } from "./match.js";
import { load, save } from "./storage.js";
import { showNotice } from "./trouble.js";
import { LEVELS } from "./words.js";

/**
 * @param {import("./types.js").Screen} screen
 * @param {import("./types.js").GameInfo[]} infos
 */
export function showLobby({ root, api }, infos) {
  const offered = GAMES.flatMap((game) =>
    infos.filter((info) => info.id === game.id).map((info) => ({ game, info })),
  );
  redraw(
    root,
    h(
      ".lobby",
      {},
      h("h1", {}, "Take a seat"),
      h("p.lede", {}, "The bots see only what you would see in their place."),
      h(
        ".offers",
        {},
        offered.map(({ game, info }) => matchForm(api, game, info)),
      ),
      offered.map(({ game, info }) => game.companion && companionForm(game, info)),
    ),
  );
}

function matchForm(api, game, info) {
  const start = (choices) =>
    deal(api, choices.get("level"), {
      game: game.id,
      players: Number(choices.get("players")),
      seed: choices.get("seed") || undefined,
      ...game.setup(choices.get("components"), rulesIn(choices, game)),
    });
  const counts = Array.from({ length: info.maxPlayers + 1 }, (_, count) => [count, count]);
  const seed = h("input", { name: "seed", placeholder: "random", autocomplete: "off" });
  return form(
    { name: `play/${game.id}`, title: info.name, verb: "Deal", start },
    h(".emblem", { "aria-hidden": true }, game.emblem(info.components?.[0])),
    h("h2", {}, info.name),
    h("p", {}, info.description),
    h(
      ".row",
      {},
      select("Players", counts.slice(info.minPlayers), game.usualPlayers, { name: "players" }),
      select("Bots", LEVELS, "LEVEL_MEDIUM", { name: "level" }),
    ),
    options(game, info, field("Seed, to repeat a deal", seed)),
  );
}

function companionForm(game, info) {
  const { title, description, fields, begin } = game.companion;
  const start = (choices) => begin(choices, rulesIn(choices, game), info);
  return form(
    { name: `companion/${game.id}`, title, verb: "Begin", start },
    h("h2", {}, title),
    h("p", {}, description),
    fields(),
    options(game, info),
  );
}

function options(game, info, ...more) {
  const names = (info.components ?? []).map(({ name }) => [name, name]);
  return h(
    "details",
    {},
    h("summary", {}, "Options"),
    names.length > 0 && select("Cards", names, names[0][0], { name: "components" }),
    Object.entries(game.houseRules).map(([name, label]) => checkbox(label, { name })),
    more,
  );
}

function rulesIn(choices, game) {
  const chosen = Object.keys(game.houseRules).filter((name) => choices.has(name));
  return Object.fromEntries(chosen.map((name) => [name, true]));
}

/** `start` turns the choices into a game, which is saved under `name` and opened. */
function form({ name, title, verb, start }, ...children) {
  const saved = load(name);
  const unfinished = saved && !saved.over;
  const onsubmit = async (event) => {
    event.preventDefault();
    if (unfinished && !confirm("Give up the unfinished game and start a new one?")) return;
    try {
      if (save(name, await start(new FormData(event.target)))) location.hash = name;
    } catch (error) {
      if (error.name !== "AbortError") showNotice(`The game cannot start: ${error.message}`);
    }
  };
  const resume = { href: `#${name}`, class: { primary: unfinished } };
  return h(
    "form.offer",
    { "aria-label": title, onsubmit },
    children,
    h(
      ".row.start",
      {},
      saved && h("a.button", resume, unfinished ? "Resume" : "Last game"),
      h("button", { class: { primary: !unfinished } }, verb),
    ),
  );
}
