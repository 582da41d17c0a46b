// Companion mode: hints for a game that is played with real cards.

import { Advice } from "../../advice.js";
import { field, h, redraw } from "../../dom.js";
import { requestButton } from "../../request.js";
import { save } from "../../storage.js";
import { componentsNamed, Table } from "../../table.js";
import { NAMES, YOU } from "../../words.js";
import { deckOf } from "./deck.js";
import { nextQuestion } from "./questions.js";
import { Tracker } from "./tracker.js";

/** @type {import("../../types.js").Companion} */
export const companion = {
  title: "Companion for real cards",
  description:
    "Playing QUARTETnary at a real table? Enter your hand, tap in what happens, and get hints.",
  fields,
  begin,
  show,
};

function fields() {
  const others = {
    name: "others",
    required: true,
    autocomplete: "off",
    placeholder: "Names, with commas",
  };
  const starter = h("select", { name: "starter" });
  const listStarters = (text) =>
    redraw(
      starter,
      namesIn(text).map((name, seat) => h("option", { value: seat }, name)),
    );
  listStarters("");
  const input = h("input", { ...others, oninput: () => listStarters(input.value) });
  return h(".row", {}, field("The others, from your left", input), field("Who starts", starter));
}

function namesIn(text) {
  const others = text.split(",").map((name) => name.trim());
  return [NAMES[YOU], ...others.filter(Boolean)];
}

function begin(choices, rules, info) {
  const names = namesIn(choices.get("others"));
  if (names.length < info.minPlayers || names.length > info.maxPlayers) {
    throw new Error(`name 1 to ${info.maxPlayers - 1} other players, with commas between them`);
  }
  const deckName = choices.get("components");
  const game = { names, starter: Number(choices.get("starter")), deckName, rules, entries: [] };
  if (new Tracker(deckOf(componentsNamed(info, deckName)), game).deckSize < 0) {
    throw new Error(`"${deckName}" has too few cards for ${names.length} hands`);
  }
  return game;
}

/** @type {import("../../types.js").Show} */
function show(screen, game, info, saved) {
  const { names, deckName, entries } = saved;
  const components = componentsNamed(info, deckName);
  const deck = deckOf(components);
  const table = new Table(screen, game, draw);
  const advice = new Advice(screen, draw);
  let tracker;

  // With a lenient log, a slip of the finger gets a warning and hints go on.
  function request() {
    if (tracker.toMove === undefined || tracker.unnamed > 0) return undefined;
    return { state: { quartets: { ...tracker.view, deckName } }, seat: YOU, lenientLog: true };
  }

  function update() {
    tracker = new Tracker(deck, saved);
    save(`companion/${game.id}`, { ...saved, over: tracker.toMove === undefined });
    advice.turnTo(request(), true);
    table.moveOn();
  }

  function draw() {
    const enter = (entry) => {
      entries.push(entry);
      update();
    };
    const pick = (draft) => table.pick(draft);
    const scene = {
      view: tracker.view,
      earlier: tracker.view,
      components,
      names,
      played: [],
      moves: ownAsks(tracker),
      hint: advice.hint,
      play: (move) => pick(move.quartets),
    };
    // A click in the hand picks a card's id. The questions' own drafts are objects.
    const draft = typeof table.picked === "string" ? { card: table.picked } : table.picked;
    const { text, actions } = nextQuestion({ tracker, names, draft, pick, enter });
    const back = draft ? backButton(() => pick(null)) : entries.length > 0 && undoButton();
    table.draw(scene, { text, actions: [actions, back] }, advice.panel(scene, note()));
  }

  function undoButton() {
    const onclick = () => {
      entries.pop();
      update();
    };
    return h("button.quiet", { key: "undo", onclick, "aria-keyshortcuts": "U" }, "Undo");
  }

  function note() {
    if (advice.refusal || advice.hint?.warnings) {
      return h("p", {}, "This cannot have happened. Tap in a set that was laid, or undo.");
    }
    if (advice.hint?.candidates) return null;
    return h("p", {}, advice.isThinking ? "Thinking…" : "A hint appears here on your turn.");
  }

  redraw(screen.tools, h("h1", {}, `${info.name} companion`), requestButton(request));
  update();
}

const backButton = (onclick) => h("button.quiet", { key: "back", onclick }, "Back");

/** Listed here, not by the referee, so that the game can be tapped in while the server is away. */
function ownAsks(tracker) {
  if (tracker.toMove !== YOU || tracker.unnamed > 0) return [];
  const cards = [...tracker.deck.card.values()].filter((card) => tracker.canAsk(YOU, card));
  const targets = tracker.seatsWithCards.filter((seat) => seat !== YOU);
  return cards.flatMap(({ id: card }) =>
    targets.map((target) => ({ notation: `ask ${target} ${card}`, quartets: { target, card } })),
  );
}
