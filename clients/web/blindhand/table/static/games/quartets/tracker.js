// Follows a game with real cards from one seat. It is told only what it cannot work out, and
// writes the log in the order that quartets.proto asks for.

import { YOU } from "../../words.js";

const HAND_SIZE = 7;

/**
 * @typedef {{card: string} | {ask: {target: number, card: string, hit: boolean}}
 *   | {lay: {seat: number, set: string}}} Entry
 *   A card that came to the person, an ask by the seat to move, or a rival's laid set.
 */

export class Tracker {
  log = [];
  /** How many cards the person has been dealt or has drawn, but not yet named. */
  unnamed = 0;
  /** The seat of each card that the person can place. */
  holder = new Map();
  /** "seat set" for each rival who has shown, by asking, a card of that set not in `holder`. */
  shown = new Set();
  lastAsker = null;

  /** @param {{names: string[], starter: number, rules: any, entries: Entry[]}} game */
  constructor(deck, game) {
    const { names, starter, rules, entries } = game;
    const [players, cards] = [names.length, deck.card.size];
    const share = (seat) => Math.ceil((cards - ((seat - starter + players) % players)) / players);
    this.deck = deck;
    this.rules = rules;
    this.turn = starter;
    this.sizes = names.map((_, seat) => (rules.dealAll ? share(seat) : HAND_SIZE));
    this.laid = names.map(() => []);
    this.deckSize = cards - this.sizes.reduce((sum, size) => sum + size);
    this.unnamed = this.sizes[YOU];
    for (const entry of entries) this.#enter(entry);
  }

  get hand() {
    return [...this.deck.card.keys()].filter((card) => this.holder.get(card) === YOU);
  }

  get seatsWithCards() {
    return [...this.sizes.keys()].filter((seat) => this.sizes[seat] > 0);
  }

  /** Undefined once the game is over. */
  get toMove() {
    return this.seatsWithCards.find((seat) => seat >= this.turn) ?? this.seatsWithCards[0];
  }

  /** The person's view, as a QuartetsState. */
  get view() {
    const players = this.sizes.map((handSize, seat) => ({
      hand: seat === YOU ? this.hand : [],
      handSize,
      laid: this.#inOrder(this.laid[seat]),
    }));
    const { toMove, deckSize, log, rules } = this;
    return { players, toMove, deckSize, log, rules };
  }

  /** The rivals who may just have completed a set. */
  get mayLay() {
    const gained = (seat) => this.lastAsker === null || seat === this.lastAsker;
    return this.seatsWithCards.filter(
      (seat) => seat !== YOU && gained(seat) && this.sizes[seat] >= 4,
    );
  }

  /** Whether the card can be the next one that the person names. */
  isUnplaced(card) {
    return !this.#isLaid(card.set) && !this.holder.has(card.id);
  }

  canAsk(seat, card) {
    if (this.#isLaid(card.set) || this.holder.get(card.id) === seat) return false;
    const mayHold = ({ id }) =>
      id !== card.id && (this.holder.has(id) ? this.holder.get(id) === seat : seat !== YOU);
    return card.set.cards.some(mayHold);
  }

  canLay(seat, set) {
    return (
      !this.#isLaid(set) && set.cards.every(({ id }) => (this.holder.get(id) ?? seat) === seat)
    );
  }

  /** @param {Entry} entry */
  #enter(entry) {
    if ("card" in entry) {
      this.holder.set(entry.card, YOU);
      this.unnamed--;
      if (this.unnamed === 0) this.#layCertainSets(YOU);
    } else if ("lay" in entry) {
      this.#lay(entry.lay.seat, this.deck.set.get(entry.lay.set));
    } else {
      this.#ask(this.toMove, entry.ask);
    }
    this.#settle();
  }

  #ask(seat, { target, card, hit }) {
    const { set } = this.deck.card.get(card);
    this.log.push({ ask: { seat, target, card, hit } });
    this.lastAsker = seat;
    if (this.#placed(seat, set) === 0) this.shown.add(`${seat} ${set.id}`);
    if (!hit) {
      this.turn = this.rules.turnToAsked ? target : seat + 1;
      return this.#draw(seat);
    }
    if (!this.holder.has(card)) this.shown.delete(`${target} ${set.id}`);
    this.holder.set(card, seat);
    this.sizes[target]--;
    this.sizes[seat]++;
    this.turn = seat;
    this.#layCertainSets(seat);
    if (this.sizes[target] === 0) this.#draw(target);
  }

  /** Empty hands draw, and whoever holds all the cards that are left lays them. */
  #settle() {
    for (const seat of this.sizes.keys()) if (this.sizes[seat] === 0) this.#draw(seat);
    const [last, ...others] = this.seatsWithCards;
    if (this.deckSize > 0 || this.unnamed > 0 || others.length > 0) return;
    for (const set of this.deck.sets) if (!this.#isLaid(set)) this.#lay(last, set);
  }

  #draw(seat) {
    if (this.deckSize === 0) return;
    this.log.push({ draw: { seat } });
    this.deckSize--;
    this.sizes[seat]++;
    if (seat === YOU) this.unnamed++;
  }

  #layCertainSets(seat) {
    for (const set of this.deck.sets) {
      const atLeast = this.#placed(seat, set) + Number(this.shown.has(`${seat} ${set.id}`));
      if (atLeast >= 4 && !this.#isLaid(set)) this.#lay(seat, set);
    }
  }

  #lay(seat, set) {
    this.log.push({ lay: { seat, set: set.id } });
    this.laid[seat].push(set.id);
    this.sizes[seat] -= 4;
    for (const { id } of set.cards) this.holder.delete(id);
  }

  #placed(seat, set) {
    return set.cards.filter(({ id }) => this.holder.get(id) === seat).length;
  }

  #isLaid(set) {
    return this.laid.some((ids) => ids.includes(set.id));
  }

  #inOrder(setIds) {
    return this.deck.sets.map(({ id }) => id).filter((id) => setIds.includes(id));
  }
}
