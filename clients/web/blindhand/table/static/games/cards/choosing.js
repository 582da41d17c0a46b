// Turns touches into a move: first its cards, and then whatever else it names, one thing at a time.

import { h } from "../../dom.js";
import { capitalized } from "../../words.js";
import { pileWith } from "./layout.js";

/** @typedef {import("../../types.js").Move} Move */
/** @typedef {{cards: {key: string, id: string}[], verb?: string, answers?: object}} Picked */

/** With more moves of one verb than this, their arguments are asked for in turn. */
const MOST_LISTED = 4;
/** A move that needs further cards gets a button of its own, if there are no more than this. */
const MOST_SUGGESTED = 5;

const argumentOf = (/** @type {Move} */ move, name) => move.cardMove.arguments?.[name];
const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);

export class Choosing {
  /**
   * @param {import("../../types.js").Scene} scene
   * @param {import("../../types.js").wire.CardTableJson} table
   * @param {import("./deck.js").Deck} deck
   * @param {import("./layout.js").Pile[]} piles
   */
  constructor(scene, table, deck, piles) {
    this.scene = scene;
    this.deck = deck;
    this.piles = piles;
    this.verbs = new Map(table.verbs.map((verb) => [verb.word, verb]));
    /** @type {Picked} */
    this.picked = scene.picked ?? { cards: [] };
    const onShow = (/** @type {Move} */ { cardMove: { cards = [] } }) =>
      cards.every((id) => pileWith(piles, id)) ? cards : [];
    /** The cards that are touched to make each move. */
    this.touches = new Map(scene.moves.map((move) => [move, onShow(move)]));
  }

  /** The moves that a pick can still become. */
  #movesFor(/** @type {Picked} */ { cards, verb, answers = {} }) {
    const count = (ids, id) => ids.filter((each) => each === id).length;
    const ids = cards.map(({ id }) => id);
    return this.scene.moves.filter(
      (move) =>
        ids.every((id) => count(ids, id) <= count(this.touches.get(move), id)) &&
        (verb ?? move.cardMove.verb) === move.cardMove.verb &&
        Object.entries(answers).every(([name, value]) => isSame(argumentOf(move, name), value)),
    );
  }

  #isHinted(/** @type {Move[]} */ moves) {
    const best = this.scene.hint?.candidates?.[0].move.notation;
    return moves.some(({ notation }) => notation === best);
  }

  /** Where a card may be played in two ways, no touch plays one without asking which. */
  get #asksFirst() {
    const byCards = Map.groupBy(this.touches, ([, cards]) => cards.join("\n"));
    byCards.delete("");
    const verbsIn = (entries) => new Set(entries.map(([move]) => move.cardMove.verb));
    return [...byCards.values()].some((entries) => verbsIn(entries).size > 1);
  }

  /** What makes a card a button, or null if no move takes it. */
  card(/** @type {import("./layout.js").Pile} */ pile, id, key) {
    if (id === null || pileWith(this.piles, id) !== pile) return null;
    const { play, pick } = this.scene;
    const others = this.picked.cards.filter((card) => card.key !== key);
    const isPicked = others.length < this.picked.cards.length;
    const goesWithThem = this.#movesFor({ cards: [...others, { key, id }] }).length > 0;
    const cards = [...(goesWithThem ? others : []), { key, id }];
    const moves = this.#movesFor({ cards });
    if (moves.length === 0) return null;
    const isWhole = moves.length === 1 && this.touches.get(moves[0]).length === cards.length;
    const onclick = () => {
      if (isPicked) pick(others.length > 0 ? { cards: others } : null);
      else if (isWhole && !this.#asksFirst) play(moves[0]);
      else pick({ cards });
    };
    const hinted = goesWithThem && !isPicked && this.#isHinted(moves);
    const look = { choice: true, hinted, joins: goesWithThem && others.length > 0 };
    return { key, onclick, "aria-pressed": isPicked || null, class: look };
  }

  /** What makes a pile a button, if the game says that a move is made by touching it. */
  pile(/** @type {import("./layout.js").Pile} */ { zone, key, name }) {
    const isMadeHere = ({ cardMove }) =>
      this.verbs.get(cardMove.verb).zone === zone.name &&
      (key === undefined || Object.values(cardMove.arguments ?? {}).includes(key));
    const moves = this.scene.moves.filter(isMadeHere);
    if (moves.length !== 1) return null;
    return {
      key: `pile ${name}`,
      onclick: () => this.scene.play(moves[0]),
      "aria-label": moves[0].label,
      class: { choice: true, hinted: this.#isHinted(moves) },
    };
  }

  /** @returns {import("../../types.js").Prompt} */
  prompt() {
    const { scene, picked } = this;
    const moves = this.#movesFor(picked);
    const isWhole = (move) => this.touches.get(move).length === picked.cards.length;
    const [whole, partial] = [moves.filter(isWhole), moves.filter((move) => !isWhole(move))];
    const byVerb = [...Map.groupBy(whole, ({ cardMove }) => cardMove.verb).values()];
    const actions = byVerb.map((each) => this.#offer(each));
    if (scene.picked === null) {
      const deeds = new Set(partial.map(({ cardMove }) => this.#deed(cardMove.verb)));
      const either = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(deeds);
      return { text: ["Your turn.", deeds.size > 0 && ` Pick a card to ${either}.`], actions };
    }
    const suggested = partial.length <= MOST_SUGGESTED ? partial : [];
    const back = h("button.quiet", { key: "back", onclick: () => scene.pick(null) }, "Back");
    return {
      text: whole.length > 0 ? "Choose:" : "Pick the cards that go with it.",
      actions: [actions, suggested.map((move) => this.#button(move)), back],
    };
  }

  /** What a label says is done, as "lay down" in "Lay down the {card}". */
  #deed(word) {
    return (
      this.verbs
        .get(word)
        .label.split(/ (?:an?|the) | ?\{/)[0]
        .toLowerCase() || word
    );
  }

  #button(/** @type {Move} */ move) {
    const hinted = this.#isHinted([move]);
    const attributes = {
      key: move.notation,
      class: { hinted },
      onclick: () => this.scene.play(move),
    };
    return h("button.choice", attributes, this.deck.mention(move.label));
  }

  /** Buttons for moves of one verb: one for each, or one for each value of the next argument. */
  #offer(/** @type {Move[]} */ moves) {
    const { word, label, parameters = [] } = this.verbs.get(moves[0].cardMove.verb);
    const valuesOf = ({ name = "" }) =>
      Map.groupBy(moves, (it) => JSON.stringify(argumentOf(it, name)));
    const open = parameters.filter((parameter) => valuesOf(parameter).size > 1);
    const isList = open.length === 0 || (moves.length <= MOST_LISTED && open[0].holds !== "int");
    if (isList) return moves.map((move) => this.#button(move));

    const [asked] = open;
    const answer = (/** @type {Move[]} */ left) => {
      const value = argumentOf(left[0], asked.name);
      const answers = { ...this.picked.answers, [asked.name]: value };
      const onclick = () =>
        left.length === 1
          ? this.scene.play(left[0])
          : this.scene.pick({ ...this.picked, verb: word, answers });
      const attributes = {
        key: `${word} ${asked.name} ${value}`,
        class: { hinted: this.#isHinted(left) },
        onclick,
      };
      return h("button.choice", attributes, this.#inWords(asked, value));
    };
    const blank = (_, name) => {
      const parameter = parameters.find((each) => each.name === name);
      return open.includes(parameter) ? "…" : this.#inWords(parameter, argumentOf(moves[0], name));
    };
    const question = label
      .split(`{${asked.name}}`)[0]
      .replace(/\{(\w+)\}/g, blank)
      .trim();
    const title = question || capitalized(asked.name);
    const buttons = [...valuesOf(asked).values()].map(answer);
    return h(".answers", { role: "group", "aria-label": title }, h("b", {}, title), buttons);
  }

  #inWords({ holds = "" }, value) {
    if (holds === "seat") return this.scene.names[value];
    const nameOf = (id) => this.deck.byId.get(id).name;
    return holds.startsWith("card") ? [value].flat().map(nameOf).join(", ") : String(value);
  }
}
