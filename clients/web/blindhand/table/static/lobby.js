// The first screen: a form for each game, and a way back into saved ones.

import { checkbox, download, field, h, redraw, select } from "./dom.js";
import { gameFor, inLobbyOrder } from "./games/index.js";
import { ruleFields, rulesIn } from "./house-rules.js";
import { deal, recordOf, termsOf } from "./match.js";
import { seriesOf } from "./series.js";
import { forget, isStored, load, namesStored, save } from "./storage.js";
import { capitalized, LEVELS } from "./words.js";

/**
 * @param {import("./types.js").Screen} screen
 * @param {import("./types.js").GameInfo[]} infos
 */
export function showLobby(screen, infos) {
  const offered = inLobbyOrder(infos).map((info) => ({ game: gameFor(info), info }));
  redraw(
    screen.root,
    h(
      ".lobby",
      {},
      h("h1", {}, "Take a seat"),
      h("p.lede", {}, "The bots see only what you would see in their place."),
      orphans(screen, infos),
      h(
        ".offers",
        {},
        offered.map(({ game, info }) => matchForm(screen, game, info)),
      ),
      offered.map(({ game, info }) => game.companion && companionForm(screen, game, info)),
    ),
  );
}

/** The saved games that this server cannot play. They stay, and their records can be saved. */
function orphans(screen, infos) {
  const entry = (name) => {
    const [id, saved] = [name.split("/")[1], load(name)];
    if (!saved || infos.some((info) => info.id === id)) return null;
    const record = () => download(`${id}-record.json`, recordOf(saved));
    const drop = () => {
      if (!confirm(`Delete your saved game of "${id}"?`)) return;
      forget(name);
      screen.open("lobby");
    };
    return h(
      "section.offer.orphan",
      { "aria-label": `Saved game of ${id}` },
      h("p", {}, `You have a saved game of "${id}", which this server does not offer now.`),
      h(
        ".row",
        {},
        h("button", { onclick: record }, "Save the record"),
        h("button", { onclick: drop }, "Delete it"),
      ),
    );
  };
  return namesStored("play/").map(entry);
}

/** Filled in as the last game was. */
function matchForm(screen, game, whole) {
  const isOffered = (rule) => !game.idleRules?.includes(rule.name);
  const info = { ...whole, houseRules: whole.houseRules?.filter(isOffered) };
  const name = `play/${info.id}`;
  const saved = load(name);
  /** @type {import("./types.js").Terms} */
  const last = saved ? termsOf(game, saved) : { level: "LEVEL_MEDIUM", players: game.usualPlayers };
  const start = (choices) => {
    const players = Number(choices.get("players"));
    const [level, cards] = [choices.get("level"), choices.get("cards")];
    const rules = rulesIn(choices, info, players);
    const terms = { level, players, cards, rules, isMatch: choices.has("match") };
    return deal(screen.api, game, terms, choices.get("seed") || undefined);
  };
  const range = Array.from({ length: info.maxPlayers + 1 }, (_, count) => count);
  const counts = (info.custom?.playerCounts ?? range.slice(info.minPlayers)).map((n) => [n, n]);
  const seed = h("input", { name: "seed", placeholder: "random", autocomplete: "off" });
  return form(
    { screen, name, saved, game, title: info.name, verb: "Deal", start },
    h(".emblem", { "aria-hidden": true }, game.emblem(info)),
    h("h2", {}, info.name),
    h("p", {}, info.description),
    h(
      ".row",
      {},
      select("Players", counts, last.players, { name: "players" }),
      select("Bots", LEVELS, last.level, { name: "level" }),
    ),
    options(
      info,
      last,
      game.matchTo &&
        checkbox(`Play a match to ${game.matchTo}`, {
          name: "match",
          checked: last.isMatch ?? true,
        }),
      field("Seed, to repeat a deal", seed),
    ),
  );
}

function companionForm(screen, game, info) {
  const { title, description, fields, begin } = game.companion;
  const name = `companion/${info.id}`;
  const saved = load(name);
  return form(
    { screen, name, saved, game, title, verb: "Begin", start: (choices) => begin(choices, info) },
    h("h2", {}, title),
    h("p", {}, description),
    fields(saved),
    options(info, { cards: saved?.deckName, rules: saved?.rules }),
  );
}

function options(info, /** @type {{cards?: string, rules?: object}} */ { cards, rules }, ...more) {
  const names = (info.components ?? []).map(({ name }) => [name, name]);
  const hasRules = Object.keys(rules ?? {}).length > 0;
  return h(
    "details",
    {},
    h("summary", {}, "Options and house rules", hasRules && " (as in your last game)"),
    names.length > 0 && select("Cards", names, cards, { name: "cards" }),
    more,
    ruleFields(info, rules),
  );
}

/** `start` turns the choices into a game, which is saved under `name` and opened. */
function form({ screen, name, saved, game, title, verb, start }, ...children) {
  const refusal = h("p.caution", { role: "alert" });
  const onsubmit = async (event) => {
    event.preventDefault();
    try {
      const begun = await start(new FormData(event.target));
      if (mayReplace(game, name) && save(name, begun)) screen.open(name);
    } catch (error) {
      const cause = error.message.replace(/\b[a-z]+(_[a-z]+)+\b/g, (it) => it.replaceAll("_", " "));
      refusal.textContent = `The game cannot start. ${capitalized(cause.replace(/\.$/, ""))}.`;
    }
  };
  const isUnfinished = saved && !isFinished(game, saved);
  const resume = { href: `#${name}`, class: { primary: isUnfinished } };
  return h(
    "form.offer",
    { "aria-label": title, onsubmit },
    children,
    refusal,
    h(
      ".row.start",
      {},
      saved && h("a.button", resume, isUnfinished ? "Resume" : "Last game"),
      h("button", { class: { primary: !isUnfinished } }, verb),
    ),
  );
}

const isFinished = (game, saved) => saved.over && seriesOf(game, saved)?.isOver !== false;

/** Looks now, since another tab may have begun a game after this lobby was drawn. */
function mayReplace(game, name) {
  const saved = load(name);
  if (!isStored(name) || (saved && isFinished(game, saved))) return true;
  return confirm("Give up the unfinished game and start a new one?");
}
