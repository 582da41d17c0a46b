// The companion's entries in words, and the dialog that changes, removes or inserts one.

import { h, openDialog, redraw } from "../../../dom.js";
import { counted, listed, YOU } from "../../../words.js";
import { answer, whom } from "../../asking.js";
import { cardName, setChip } from "../deck.js";
import { aside, choice, draftOf, question } from "./questions.js";

/**
 * @typedef {object} Diary A companion's game, as its dialogs see it.
 * @property {string[]} names
 * @property {import("../../../types.js").Entry[]} entries
 * @property {(length?: number) => import("./tracker.js").Tracker} track The first so many entries.
 * @property {(at: number, removed: number, ...added: object[]) => void} splice
 */

/**
 * Worded here, not by the server, so that a game can be entered while it is away.
 * `part` wraps each part that can be changed.
 */
export function sentence({ names, entries }, tracker, at, part = (_field, content) => content) {
  const { deck, steps } = tracker;
  const { card, lost, ask, lay, turn, count, noDraw, end } = entries[at];
  const actor = (seat) => part("seat", h("b", {}, names[seat]));
  const named = (id) => part("card", cardName(deck.card.get(id)));
  if (card !== undefined) return [steps[at].isDealt ? "You were dealt " : "You drew ", named(card)];
  if (lost !== undefined) return ["You do not hold ", named(lost)];
  if (lay) return [actor(lay.seat), " laid ", part("set", setChip(deck.set.get(lay.set)))];
  if (turn !== undefined) return ["The turn went to ", part("seat", whom(names, turn))];
  if (noDraw) return noDraw.isDeckEmpty ? "The deck was empty" : "You drew nothing";
  if (end) return "The game ended";
  if (count) {
    const hands = count.hands.map((size, seat) => `${names[seat]} ${size}`).slice(1);
    return `Counted: ${listed([...hands, `the deck ${count.deck}`])}`;
  }
  if (!ask) return "You missed something";
  const unheard = ask.set ? ["a card of ", setChip(deck.set.get(ask.set))] : "a card";
  const reply = steps[at].hit ? "Yes" : ask.caught ? "No, but drew it" : "No";
  return [
    [actor(ask.seat), " asked ", part("target", whom(names, ask.target)), " for "],
    ask.card === undefined ? part("card", unheard) : named(ask.card),
    [" ", part("hit", answer(steps[at].hit, reply))],
  ];
}

/** The draws and sets that the companion took to follow from an entry. */
export function consequences({ names, entries }, { deck, steps }, at) {
  const { events } = steps[at];
  const lays = events.filter(({ lay }) => lay?.seat === YOU && lay.set !== entries[at].lay?.set);
  const draws = names
    .map((name, seat) => [name, events.filter(({ draw }) => draw?.seat === seat).length])
    .filter(([, cards], seat) => cards > 0 && seat !== YOU);
  return [
    lays.map(({ lay }) => [" You laid ", setChip(deck.set.get(lay.set))]),
    draws.map(([name, cards]) => h("span.aside", {}, ` ${name} drew ${counted(cards, "card")}.`)),
  ];
}

export function openEditor(/** @type {Diary} */ diary, at, /** @type {string[]} */ warnings) {
  const body = h(".editor");
  const dialog = openDialog("Change an entry", body);
  const ask = (draft, removed) => {
    const enter = (entry) => finish(removed, entry);
    const show = (next) => {
      const asking = { tracker: diary.track(at), names: diary.names, pick: show, enter };
      const { text, actions } = question(asking, next);
      redraw(body, h("p.question", {}, text), h(".row", {}, actions, aside("Back", overview)));
      body.querySelector("button").focus();
    };
    show(draft);
  };
  const finish = (removed, ...added) => {
    dialog.close();
    diary.splice(at, removed, ...added);
  };
  const part = (field, content) => {
    const onclick = () => ask(without(draftOf(diary.entries[at]), field), 1);
    return h("button.part", { "data-part": field, onclick }, content);
  };
  const overview = () =>
    redraw(
      body,
      h("p.question", {}, sentence(diary, diary.track(), at, part)),
      warnings.map((text) => h("p.caution", {}, text)),
      h("p", {}, "Tap the part that is wrong. The entries after it are kept."),
      h(
        ".row",
        {},
        choice("Remove it", () => finish(1)),
      ),
      h("h3", {}, "Insert before it"),
      h(
        ".row",
        {},
        choice("An ask", () => ask({ kind: "ask" }, 0)),
        choice("A laid set", () => ask({ kind: "lay" }, 0)),
        choice("A card that I drew", () => ask({ kind: "card" }, 0)),
        choice("Something that I missed", () => finish(0, { gap: true })),
      ),
    );
  overview();
}

/** @returns {import("./questions.js").Draft} */
function without(draft, field) {
  const cleared = {
    card: { set: undefined, isUnheard: false },
    hit: { caught: undefined, asksOwnAnswer: true },
  };
  return { ...draft, [field]: undefined, ...cleared[field] };
}
