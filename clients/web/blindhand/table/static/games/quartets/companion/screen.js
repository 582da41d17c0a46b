// Runs the companion: takes entries, keeps them, and asks for a hint after each.

import { Advice } from "../../../advice.js";
import { h, redraw } from "../../../dom.js";
import { helpButton, titleWith } from "../../../help.js";
import { inForce, withDefaults } from "../../../house-rules.js";
import { canReloadOffline } from "../../../offline.js";
import { requestButton } from "../../../request.js";
import { componentsNamed, Table } from "../../../table.js";
import { YOU } from "../../../words.js";
import { deckOf } from "../deck.js";
import { openCardNames, renamed } from "./dialogs.js";
import { consequences, openEditor, sentence } from "./entries.js";
import { companionPrompt } from "./prompt.js";
import { aside, goOn } from "./questions.js";
import { Tracker } from "./tracker.js";
import { upgradedEntries } from "./upgrade.js";

/** The server takes no longer name for a seat. */
const LONGEST_NAME = 40;
/** These only repeat that something was missed, once the person has said so. */
const AFTER_A_GAP = ["sizes_guessed", "wrong_mover", "hand_size", "missing_lay"];

const HELP = [
  "Enter your hand. Then tap in each ask and its answer, each card that you draw, and each set " +
    "that another player lays. A hint appears on your turn.",
  'If you lose the thread, tap "I missed that" or say whose turn it is, and carry on. Faded ' +
    "choices seem impossible, but can be entered all the same.",
  'To change, remove or insert an entry, tap it under "So far". The entries after it are kept.',
  !canReloadOffline() &&
    "Entering needs no server. Over plain HTTP a reload does, so keep this tab open.",
].filter(Boolean);

/** @type {import("../../../types.js").Show} */
export function show(screen, game, info, saved) {
  const { names, deckName, starter } = saved;
  const printed = componentsNamed(info, deckName);
  const setUp = { names, starter, rules: withDefaults(info, saved.rules, names.length) };
  const houseRules = inForce(info, saved.rules, names.length);
  const entries =
    saved.version === 1
      ? upgradedEntries(deckOf(printed), { ...setUp, entries: saved.entries })
      : saved.entries;
  /** The warnings that the person has chosen to leave. */
  let accepted = saved.accepted ?? [];
  const table = new Table(screen, game, draw);
  const advice = new Advice(screen, game, draw);
  let components;
  let tracker;

  const track = (length) =>
    new Tracker(deckOf(components), { ...setUp, entries: entries.slice(0, length) });
  const pick = (draft) => table.pick(draft, prompt);
  const asking = () => ({
    tracker,
    names,
    pick,
    enter: (entry) => splice(entries.length, 0, entry),
  });
  const diary = { names, entries, track, splice };
  const keep = () => screen.save({ ...saved, entries, accepted, over: tracker.isOver });

  function splice(at, removed, ...added) {
    entries.splice(at, removed, ...added);
    tracker = track();
    keep();
    advise();
  }

  function readNames() {
    components = renamed(printed) ?? printed;
    tracker = track();
    advise();
  }

  function advise() {
    const deck = components === printed ? { deckName } : { customDeck: components.quartets };
    const state = { quartets: { ...tracker.state, rules: saved.rules, ...deck } };
    const seatNames = names.map((name) => [...name].slice(0, LONGEST_NAME).join(""));
    const request = { state, seat: YOU, lenientLog: true, seatNames, seed: entries.length };
    const hasEnded = tracker.isOver || (tracker.seemsOver && tracker.isCounted);
    const isIdle = hasEnded || tracker.isOut || tracker.unnamed > 0;
    advice.turnTo(isIdle ? null : request, true);
    table.moveOn();
  }

  function draw() {
    const ask = (fields) => goOn(asking(), { kind: "ask", seat: YOU, ...fields });
    const warnings = warningsOf(tracker, advice.hint);
    // What was left is forgotten once it stops, so that the like is reported again.
    if (advice.hint?.stats)
      accepted = accepted.filter((it) => warnings.some(({ key }) => key === it));
    const view = { ...tracker.view, isGuessed: !tracker.isCounted };
    const scene = {
      view,
      earlier: view,
      components,
      names,
      moves: ownAsks(tracker),
      hint: advice.hint,
      play: (move) => ask(move.quartets),
      pick: (card) => ask({ card }),
      lines: entries.map((_, at) => line(at, view.log, warnings)),
    };
    table.draw(scene, prompt(), advice.panel(scene, { controls: note(warnings), verb: "Ask" }));
  }

  function prompt() {
    const { text, actions } = companionPrompt(asking(), table.picked, pick);
    const undo = () => splice(entries.length - 1, 1);
    const back = table.picked
      ? aside("Back", () => pick(null))
      : entries.length > 0 && aside("Undo", undo, { "aria-keyshortcuts": "U" });
    const last = !table.picked && entries.length > 0 && h(".last", {}, lastEntry());
    return { text, actions: [actions, back, last], isTall: true };
  }

  function lastEntry() {
    const at = entries.length - 1;
    const attributes = { key: "last", onclick: () => edit(at) };
    return h("button.entry", attributes, "Last: ", sentence(diary, tracker, at));
  }

  function edit(at) {
    const texts = warningsOf(tracker, advice.hint)
      .filter((each) => each.at === at)
      .map(({ text }) => text);
    openEditor(diary, at, texts);
  }

  /** @returns {import("../../../types.js").Line} */
  function line(at, log, warnings) {
    const quote = () => [sentence(diary, tracker, at), consequences(diary, tracker, at)];
    const mark = warnings.some((each) => each.at === at) && h("span.tag.odd", {}, "seems wrong");
    const attributes = { key: `entry ${at}`, onclick: () => edit(at) };
    const numbers = tracker.steps[at].events.map((event) => log.indexOf(event));
    return { numbers, quote, content: h("button.entry", attributes, quote(), " ", mark) };
  }

  function note(warnings) {
    const open = warnings.filter(({ key }) => !accepted.includes(key));
    if (open.length > 0) return caution(open.at(-1), open);
    if (advice.hint?.candidates || advice.refusal) return null;
    if (tracker.seemsOver || tracker.isOver) return h("p", {}, "There is nothing more to ask for.");
    if (tracker.isOut) return h("p", {}, "You have no cards left, so there is nothing to advise.");
    return h("p", {}, advice.isThinking ? "Thinking…" : "A hint appears here on your turn.");
  }

  function caution({ text, at }, open) {
    const leave = () => {
      accepted.push(...open.map(({ key }) => key));
      keep();
      draw();
    };
    return h(
      ".caution",
      {},
      h("p", { role: "status" }, text, " The hints go on from all that makes sense."),
      h(".row", {}, at !== undefined && aside("Mend it", () => edit(at)), aside("Leave it", leave)),
    );
  }

  redraw(
    screen.tools,
    titleWith("Companion", houseRules),
    h("button", { onclick: () => openCardNames(printed, readNames) }, "Card names"),
    helpButton("The companion", HELP, houseRules, [["U", "take back the last entry"]]),
    requestButton(advice),
  );
  readNames();
}

/** Our own warnings and the server's, each with its entry and a key that edits do not move. */
function warningsOf(tracker, /** @type {import("../../../types.js").Hint} */ hint) {
  const { steps, log } = tracker;
  const followsAGap = (event) => log.slice(0, event).some(({ gap }) => gap);
  const slips = steps.map(({ slip }, at) => ({ text: slip, at, about: [slip] }));
  const faults = (hint?.logWarnings ?? [])
    .filter(({ code, event }) => !(followsAGap(event) && AFTER_A_GAP.includes(code)))
    .map(({ code, event, text, args }) => ({
      text,
      at: log[event] && steps.findIndex(({ events }) => events.includes(log[event])),
      about: [code, log[event] ?? args],
    }));
  const times = new Map();
  return [...faults, ...slips.filter(({ text }) => text)].map(({ about, ...warning }) => {
    const key = JSON.stringify(about);
    times.set(key, (times.get(key) ?? -1) + 1);
    return { ...warning, key: key + "+".repeat(times.get(key)) };
  });
}

/** Listed here, not by the referee, so that the game can be tapped in while the server is away. */
function ownAsks(tracker) {
  if (tracker.toMove !== YOU || tracker.unnamed > 0 || tracker.isOver) return [];
  const cards = [...tracker.deck.card.values()].filter((card) => tracker.mayAsk(YOU, card));
  return cards.flatMap(({ id: card }) =>
    tracker.seats
      .filter((target) => target !== YOU)
      .map((target) => ({ notation: `ask ${target} ${card}`, quartets: { target, card } })),
  );
}
