// Follows a game with real cards from one seat, and writes its log. It refuses nothing: it only
// guesses who asks next and who draws, so that a game can be entered with no server. Whether the
// log can be true is the server's to say.

import { YOU } from "../../../words.js";

/** @typedef {import("../../../types.js").Entry} Entry */

export class Tracker {
  /**
   * What came of each entry. A `slip` says why it cannot be true of the person's own hand, which
   * the server never learns of, since the hand is left as it was.
   * @type {{events: any[], hit?: boolean, isDealt?: boolean, slip?: string}[]}
   */
  steps = [];
  /** One for each card that the person has been dealt or has drawn, but not yet named. */
  #unnamed = [];
  /** The seat that each card was last seen with. */
  #holder = new Map();
  /** "seat set" for each rival who has shown, by asking, a card of that set not in `#holder`. */
  #shown = new Set();
  /** The seat that laid each set. */
  #laidBy = new Map();
  /** The rivals' lays of sets that the person seems to hold a card of, each with its step. */
  #disputed = [];
  #hasBegun = false;
  #hasEnded = false;
  /** Whether the sizes are known, rather than guessed. */
  #isSure = { hands: true, deck: true };

  /** @param {{names: string[], starter: number, rules: any, entries: Entry[]}} game */
  constructor(deck, game) {
    const { names, starter, rules, entries } = game;
    const [players, cards] = [names.length, deck.card.size];
    const share = (seat) => Math.ceil((cards - ((seat - starter + players) % players)) / players);
    this.deck = deck;
    this.rules = rules;
    this.turn = starter;
    this.seats = [...names.keys()];
    this.sizes = names.map((_, seat) => (rules.dealAll ? share(seat) : rules.handSize));
    this.deckSize = cards - this.sizes.reduce((sum, size) => sum + size);
    this.#unnamed = Array(this.sizes[YOU]).fill(null);
    for (const entry of entries) this.enter(entry);
  }

  get unnamed() {
    return this.#unnamed.length;
  }

  get isDealing() {
    return !this.#hasBegun && this.#unnamed[0] === null;
  }

  get hand() {
    return [...this.deck.card.keys()].filter((card) => this.#holder.get(card) === YOU);
  }

  get log() {
    return this.steps.flatMap(({ events }) => events);
  }

  get isOver() {
    return this.#hasEnded || this.#laidBy.size === this.deck.sets.length;
  }

  /** By the counts, which may be wrong, so the person has the last word. */
  get seemsOver() {
    const [byDeck, byHand] = ["DECK", "HAND"].map((word) => this.rules.endsWhen.includes(word));
    const playing = this.seats.filter((seat) => this.#canPlay(seat));
    const hasEmptyHand = this.sizes.some((size) => size <= 0);
    return playing.length < 2 || (byDeck && this.deckSize <= 0) || (byHand && hasEmptyHand);
  }

  /** Whether the numbers of cards are known, rather than guessed after something was missed. */
  get isCounted() {
    return this.#isSure.hands && this.#isSure.deck;
  }

  /** The sets that someone must have laid, since the game has ended, but that nobody is given. */
  get unclaimed() {
    const { endsWhen, refillSize } = this.rules;
    const isPlayedOut = !/DECK|HAND/.test(endsWhen) && (refillSize > 0 || this.deckSize === 0);
    return this.#hasEnded && isPlayedOut ? this.deck.sets.filter((set) => !this.isLaid(set)) : [];
  }

  /** The person has no cards and will draw none, while the others may play on. */
  get isOut() {
    return !this.#canPlay(YOU);
  }

  get toMove() {
    const inOrder = [...this.seats.slice(this.turn), ...this.seats];
    return inOrder.find((seat) => this.#canPlay(seat)) ?? inOrder[0];
  }

  /** The person's view, as a QuartetsState to draw. */
  get view() {
    const players = this.seats.map((seat) => ({
      hand: seat === YOU ? this.hand : [],
      handSize: Math.max(this.sizes[seat], 0),
      laid: this.deck.sets.map(({ id }) => id).filter((id) => this.#laidBy.get(id) === seat),
    }));
    const toMove = this.isOver ? undefined : this.toMove;
    return { players, toMove, deckSize: this.deckSize, log: this.log };
  }

  /** The same to send, without the sizes that are only guesses. */
  get state() {
    const { players, deckSize, ...rest } = this.view;
    // The person's own is no guess, and without it an empty hand would read as a hidden one.
    const known = ({ handSize, ...player }, seat) =>
      this.#isSure.hands || seat === YOU ? { ...player, handSize } : player;
    return { ...rest, players: players.map(known), ...(this.#isSure.deck && { deckSize }) };
  }

  /** The sets that rivals seem to have completed. Only the person can say that they were laid. */
  get likelyLays() {
    const holders = this.seats.filter((seat) => this.sizes[seat] > 0);
    const hasAll = (seat, set) =>
      this.#placed(seat, set) + Number(this.#shown.has(`${seat} ${set.id}`)) >= set.cards.length ||
      (this.deckSize === 0 && holders.length === 1 && holders[0] === seat);
    return this.deck.sets
      .filter((set) => !this.isLaid(set))
      .flatMap((set) => this.seats.map((seat) => ({ seat, set })))
      .filter(({ seat, set }) => seat !== YOU && hasAll(seat, set))
      .map(({ seat, set }) => ({ seat, set: set.id }));
  }

  isLaid(set) {
    return this.#laidBy.has(set.id);
  }

  isUnplaced(card) {
    return !this.isLaid(card.set) && !this.#holder.has(card.id);
  }

  mayAsk(seat, card) {
    const { askHeldCards, askAnySet } = this.rules;
    const isHeld = this.#holder.get(card.id) === seat;
    if (this.isLaid(card.set) || isHeld) return isHeld && askHeldCards;
    const mayHold = ({ id }) =>
      id !== card.id && (this.#holder.has(id) ? this.#holder.get(id) === seat : seat !== YOU);
    return askAnySet || card.set.cards.some(mayHold);
  }

  mayLay(seat, set) {
    const mayHold = ({ id }) => (this.#holder.get(id) ?? seat) === seat;
    return !this.isLaid(set) && set.cards.every(mayHold);
  }

  enter(/** @type {Entry} */ entry) {
    this.steps.push({ events: [] });
    const { card, lost, ask, lay, turn, count } = entry;
    if (card !== undefined) this.#receive(card);
    else if (ask) this.#ask(ask);
    else if (lay) this.#hearLay(lay.seat, this.deck.set.get(lay.set));
    else if (turn !== undefined) this.#passTo(turn);
    else if (count) this.#count(count);
    else if (entry.noDraw) this.#takeBackDraws(entry.noDraw.isDeckEmpty);
    else if (entry.end) this.#end();
    else this.#gap();
    if (this.#holder.get(lost) === YOU) this.#lose(lost);
    this.#settle(ask ? [ask.target, ask.seat] : []);
  }

  #receive(card) {
    const step = this.steps.at(-1);
    const { name, set } = this.deck.card.get(card);
    step.isDealt = this.isDealing;
    if (this.#holder.get(card) === YOU) step.slip = `${name} was entered twice.`;
    if (this.isLaid(set)) step.slip = `${name} cannot be yours, since ${set.name} was laid.`;
    if (step.slip) return;
    if (this.unnamed === 0 && !this.#draw(YOU)) this.#gap();
    this.#unnamed.shift();
    this.#place(card, YOU);
  }

  #lose(card) {
    const { set } = this.deck.card.get(card);
    this.#holder.delete(card);
    const dispute = this.#disputed.findLast((each) => each.set === set);
    if (!dispute || this.#placed(YOU, set) > 0) return;
    dispute.step.slip = undefined;
    this.#lay(dispute.seat, set);
  }

  /** A set that is known to be whole is laid with the last ask, whether or not that was entered. */
  #end() {
    for (const { seat, set } of this.likelyLays) this.#lay(seat, this.deck.set.get(set));
    this.#hasEnded = true;
  }

  #hearLay(seat, set) {
    if (seat === YOU || this.#hasEnded || this.#placed(YOU, set) === 0) return this.#lay(seat, set);
    const step = this.steps.at(-1);
    step.slip = `You hold a card of ${set.name}, so nobody else can have laid it.`;
    this.#disputed.push({ seat, set, step });
    this.#gap();
  }

  #ask(/** @type {Entry["ask"]} */ ask) {
    const { seat, target, card, set, hit = this.#holder.get(card) === YOU, caught } = ask;
    if (seat !== this.toMove && this.log.at(-1)?.gap) this.#passTo(seat);
    if (seat !== this.toMove) this.#doubt();
    const heard = card === undefined ? { unheard: true, set } : { card };
    const itsSet = this.deck.card.get(card)?.set;
    this.#write({ ask: { seat, target, ...heard, hit } });
    this.steps.at(-1).hit = hit;
    this.#hasBegun = true;
    if (itsSet && this.#placed(seat, itsSet) === 0) this.#shown.add(`${seat} ${itsSet.id}`);
    if (hit) {
      if (!this.#holder.has(card)) this.#shown.delete(`${target} ${itsSet?.id}`);
      if (target === YOU && this.#holder.get(card) !== YOU) this.#unnamed.shift();
      this.sizes[target]--;
      this.sizes[seat]++;
    } else {
      this.#draw(seat, caught);
    }
    // A slip between two rivals must not take a card out of the person's own hand.
    const isKept = this.#holder.get(card) === YOU && target !== YOU;
    if ((hit || caught) && !isKept) this.#place(card, seat);
    if ((hit || caught) && isKept) {
      const { name } = this.deck.card.get(card);
      this.steps.at(-1).slip = `You hold ${name}, so it cannot have come from anywhere else.`;
    }
    const goesOn = hit ? !this.rules.oneAskPerTurn : caught;
    this.turn = goesOn ? seat : this.rules.turnToAsked ? target : seat + 1;
  }

  #place(id, seat) {
    const card = this.deck.card.get(id);
    if (card && !this.isLaid(card.set)) this.#holder.set(id, seat);
  }

  #draw(seat, caught = false) {
    if (this.deckSize <= 0) return false;
    const event = { draw: { seat, ...(caught && { caught }) } };
    this.#write(event);
    this.deckSize--;
    this.sizes[seat]++;
    if (seat === YOU && !caught) this.#unnamed.push(event);
    return true;
  }

  #lay(seat, set) {
    const before = this.#laidBy.get(set.id);
    if (before === seat) return;
    if (before !== undefined) this.#doubt();
    this.#write({ lay: { seat, set: set.id } });
    this.#laidBy.set(set.id, seat);
    this.sizes[seat] -= set.cards.length;
    for (const { id } of set.cards) this.#holder.delete(id);
    if (this.rules.replaceDealtBooks && !this.#hasBegun)
      for (const _ of set.cards) this.#draw(seat);
  }

  /** Whoever was passed over has most likely missed, and drawn. */
  #passTo(seat) {
    const isHostsChoice =
      this.rules.hostPassesTurn && this.toMove !== this.turn % this.seats.length;
    if (seat !== this.toMove && !isHostsChoice) {
      this.#gap();
      const inOrder = [...this.seats.slice(this.toMove), ...this.seats];
      const passed = inOrder.slice(0, this.rules.turnToAsked ? 1 : inOrder.indexOf(seat));
      for (const other of passed.filter((each) => each !== YOU).slice(0, this.deckSize)) {
        this.sizes[other]++;
        this.deckSize--;
      }
    }
    if (seat !== YOU) this.sizes[seat] = Math.max(this.sizes[seat], 1);
    this.turn = seat;
  }

  #count({ hands, deck }) {
    const differs = (size, seat) => seat !== YOU && size !== this.sizes[seat];
    if (deck !== this.deckSize || hands.some(differs)) this.#gap();
    Object.assign(this, { sizes: [...hands], deckSize: deck });
    this.#isSure = { hands: true, deck: true };
  }

  #takeBackDraws(isDeckEmpty) {
    for (const step of this.steps)
      step.events = step.events.filter((e) => !this.#unnamed.includes(e));
    this.deckSize = isDeckEmpty ? 0 : this.deckSize + this.unnamed;
    this.#unnamed = [];
    this.#gap();
    this.#isSure.deck = isDeckEmpty;
  }

  #gap() {
    if (!this.log.at(-1)?.gap) this.#write({ gap: {} });
    this.#doubt();
  }

  /** An empty deck stays empty, whatever was missed. */
  #doubt() {
    this.#isSure = { hands: false, deck: this.#isSure.deck && this.deckSize === 0 };
  }

  /** The person's own whole sets are laid, and empty hands draw. */
  #settle(first) {
    const isWhole = (set) => this.#placed(YOU, set) === set.cards.length;
    if (!this.isDealing) for (const set of this.deck.sets.filter(isWhole)) this.#lay(YOU, set);
    this.sizes[YOU] = this.hand.length + this.unnamed;
    if (this.sizes.some((size) => size < 0)) this.#doubt();
    this.sizes = this.sizes.map((size) => Math.max(size, 0));
    if (this.rules.refillAtOnce) for (const seat of [...first, ...this.seats]) this.#refill(seat);
    else while (this.#refill(this.toMove) && this.rules.refillEndsTurn) this.turn = this.#next;
  }

  /** Says whether the seat had an empty hand to draw for. */
  #refill(seat) {
    const count = this.sizes[seat] === 0 && this.#refills ? this.rules.refillSize : 0;
    for (let drawn = 0; drawn < count; drawn++) this.#draw(seat);
    return count > 0;
  }

  get #next() {
    return (this.toMove + 1) % this.seats.length;
  }

  get #refills() {
    return this.deckSize > 0 && this.rules.refillSize > 0 && !this.rules.endsWhen.includes("HAND");
  }

  #canPlay(seat) {
    return this.sizes[seat] > 0 || this.#refills;
  }

  #write(event) {
    this.steps.at(-1).events.push(event);
  }

  #placed(seat, set) {
    return set.cards.filter(({ id }) => this.#holder.get(id) === seat).length;
  }
}
