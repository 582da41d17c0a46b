// Companion mode: hints for a game that is played with real cards.

import { field, h, redraw } from "../../../dom.js";
import { rulesIn, withDefaults } from "../../../house-rules.js";
import { componentsNamed } from "../../../table.js";
import { NAMES, YOU } from "../../../words.js";
import { deckOf } from "../deck.js";
import { show } from "./screen.js";
import { Tracker } from "./tracker.js";

/** @type {import("../../../types.js").Companion} */
export const companion = {
  title: "Companion for real cards",
  description:
    "Playing QUARTETnary at a real table? Enter your hand, tap in what happens, and get hints. " +
    "It is fine to miss things.",
  fields,
  begin,
  show,
};

function fields(saved) {
  const starter = h("select", { name: "starter" });
  const listStarters = () => {
    const names = namesIn(input.value);
    const byName = names.indexOf(starter.selectedOptions[0]?.textContent);
    const chosen = byName < 0 ? starter.selectedIndex : byName; // its own name may be the one edited
    const option = (name, seat) => h("option", { value: seat, selected: seat === chosen }, name);
    redraw(starter, names.map(option));
  };
  const input = h("input", {
    name: "others",
    required: true,
    autocomplete: "off",
    placeholder: "Names, with commas",
    value: saved?.names.slice(1).join(", "),
    oninput: listStarters,
  });
  listStarters();
  return h(".row", {}, field("The others, from your left", input), field("Who starts", starter));
}

function namesIn(text) {
  const others = text.split(/[,;，、]/).map((name) => name.replace(/[\s\p{Cc}]+/gu, " ").trim());
  return [NAMES[YOU], ...others.filter(Boolean)];
}

function begin(choices, info) {
  const names = namesIn(choices.get("others"));
  if (names.length < info.minPlayers || names.length > info.maxPlayers) {
    throw new Error(`name 1 to ${info.maxPlayers - 1} other players, with commas between them`);
  }
  if (new Set(names.map((name) => name.toLowerCase())).size < names.length) {
    throw new Error(`give each of the others a different name, and not "${NAMES[YOU]}"`);
  }
  const [deckName, rules] = [choices.get("cards"), rulesIn(choices, info, names.length)];
  const game = { names, starter: Number(choices.get("starter")), deckName, rules, entries: [] };
  const deck = deckOf(componentsNamed(info, deckName));
  if (new Tracker(deck, { ...game, rules: withDefaults(info, rules, names.length) }).deckSize < 0) {
    throw new Error(`"${deckName}" has too few cards for ${names.length} such hands. Deal fewer`);
  }
  return game;
}
