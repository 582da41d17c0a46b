// How a game's cards look. A designer's own are drawn from their attributes.

import { h } from "../../dom.js";
import { capitalized, spaced } from "../../words.js";
import { inkOf, suitedFace, suitSign } from "./suits.js";

/** The words that are taken for colours. Each is dark enough for white text, and to be text. */
const COLOURS = {
  red: "#b8281e",
  orange: "#b35309",
  yellow: "#8f6c00",
  gold: "#8f6c00",
  green: "#25733a",
  blue: "#1f5fa8",
  purple: "#6b3fa0",
  pink: "#b8336f",
  brown: "#74492a",
  black: "#22201c",
  grey: "#646870",
  gray: "#646870",
  white: "#646870",
};
/** The colours that are too light for that are painted so, under dark text. */
const LIGHT = { yellow: "#f7cf3d", gold: "#e8b93a", white: "#e9ecf1" };
/** An attribute with a longer word than this is a card's text, and not its category. */
const LONGEST_WORD = 16;
/** Hues this far apart keep neighbours unlike, however many there are. */
const GOLDEN_ANGLE = 137.5;

export class Deck {
  /** @param {import("../../types.js").wire.CardTableJson} table */
  constructor({ style = "", cards, attributes = [] }) {
    this.style = style;
    this.cards = cards.map((card) => ({ attributes: {}, ...card }));
    this.byId = new Map(this.cards.map((card) => [card.id, card]));
    const valuesOf = (name) => this.cards.map((card) => card.attributes[name] ?? null);
    const isWord = (value) =>
      value === null || (typeof value === "string" && value.length <= LONGEST_WORD);
    this.attributes = attributes;
    /** The attribute that groups and colours the cards, such as their suit. */
    this.category = attributes.find((name) => valuesOf(name).every(isWord));
    /** The attribute that is printed large, such as their rank. */
    this.figure = attributes.find((name) => valuesOf(name).some((it) => typeof it === "number"));
    this.groups = [...new Set(valuesOf(this.category))];
    // A French hand is held with its colours alternating.
    if (style === "french") this.groups = ["clubs", "diamonds", "spades", "hearts", null];
    const names = this.cards.map(({ name }) => name.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
    const anyName = names.sort((a, b) => b.length - a.length).join("|");
    this.anyName = new RegExp(`(?<![\\p{L}\\d])(${anyName})(?![\\p{L}\\d])`, "u");
  }

  valueOf(id, attribute) {
    return this.byId.get(id).attributes[attribute] ?? null;
  }

  /** By category or by figure, with unseen cards last. */
  sorted(/** @type {(string | null)[]} */ ids, isByFigure = false) {
    const group = (id) => this.groups.indexOf(this.valueOf(id, this.category));
    const figure = (id) => (isByFigure ? Number(this.valueOf(id, this.figure)) : 0);
    const place = (id) => this.cards.indexOf(this.byId.get(id));
    const seen = ids.filter((id) => id !== null);
    seen.sort((a, b) => figure(a) - figure(b) || group(a) - group(b) || place(a) - place(b));
    return [...seen, ...ids.filter((id) => id === null)];
  }

  /** The colours of a category's word, as style variables. */
  paint(word, place = this.groups.indexOf(word)) {
    const name = String(word).toLowerCase();
    const named = Object.hasOwn(COLOURS, name) ? COLOURS[name] : null;
    const ink =
      (this.style && inkOf(word)) || named || `hsl(${(215 + place * GOLDEN_ANGLE) % 360} 55% 29%)`;
    const light = named && LIGHT[name];
    return {
      "--card-ink": ink,
      "--colour": light || ink,
      "--on-colour": light ? "#24211b" : "#fff",
    };
  }

  #paintOf(card) {
    if (this.category) return this.paint(card.attributes[this.category] ?? null);
    return this.paint(card.id, this.cards.indexOf(card));
  }

  /** A word, with its sign if it is a suit. */
  word(word) {
    return [this.style && inkOf(word) && [suitSign(word), " "], word];
  }

  /** A sentence, with the cards that it names in their colours. */
  mention(/** @type {string} */ text) {
    const named = (name) => this.cards.find((card) => card.name === name);
    const part = (each, place) =>
      place % 2 ? h("b.mention", this.#paintOf(named(each)), each) : each;
    return text.split(this.anyName).map(part);
  }

  /**
   * @param {string | null} id Null for a card that lies face down.
   * @param {{isSmall?: boolean, isGrouped?: boolean}} [look] A group's cards need not name it.
   */
  face(id, { isSmall = false, isGrouped = false } = {}) {
    if (id === null) return h("span.card.back", { class: { small: isSmall } });
    const card = this.byId.get(id);
    const attributes = { role: "img", "aria-label": card.name, class: { small: isSmall } };
    if (this.style && inkOf(card.attributes.suit)) {
      return h(
        "span.card",
        attributes,
        suitedFace(this.style, /** @type {any} */ (card.attributes), isSmall),
      );
    }
    // A card with no figure, or 0, goes by the initial of its last word.
    const figure =
      card.attributes[this.figure] || [...card.name.split(" ").at(-1)][0].toUpperCase();
    const look = { ...attributes, ...this.#paintOf(card) };
    if (isSmall) {
      const title = !isGrouped && h("span", {}, capitalized(card.name));
      const isTold = title && (!card.attributes[this.figure] || card.name.endsWith(` ${figure}`));
      return h("span.card.own-design", look, !isTold && h("b", {}, figure), title);
    }
    return h(
      "span.card.own-design",
      { ...look, "aria-label": [card.name, ...this.#notes(card)].join(". ") },
      h("b", {}, figure),
      h("span", {}, capitalized(card.name)),
      this.#notes(card).map((note) => h("small", {}, note)),
    );
  }

  /** All that a card's name and figure leave unsaid. */
  #notes({ name = "", caption = "", attributes }) {
    const note = (attribute) => {
      const value = attributes[attribute];
      if (attribute === this.figure || !value) return null;
      if (typeof value === "number") return `${spaced(attribute)} ${value}`;
      return name.toLowerCase().includes(value.toLowerCase()) ? null : capitalized(value);
    };
    return [...this.attributes.map(note), caption].filter(Boolean);
  }
}
