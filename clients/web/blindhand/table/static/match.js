// A game against bots. The referee keeps nothing, so this page holds the secret state, and
// hands each seat only its own view.

import { NAMES, YOU } from "./words.js";

/** @typedef {import("./types.js").SavedMatch} SavedMatch */
/** @typedef {import("./types.js").Game} Game */

/** @returns {any} The game's own message in a GameState. */
export const inner = (/** @type {import("./types.js").GameState} */ state) =>
  Object.values(state)[0];

/** Every so many moves keep the state that they led to, so that a review need replay only a few. */
const MOVES_BETWEEN_STATES = 20;

/** The GameRecord that Review takes. */
export function recordOf(/** @type {SavedMatch} */ { start, played }) {
  const moves = played.map(({ move }) => ({ notation: move.notation }));
  return { version: 1, start, moves, seat: YOU };
}

const namesFor = (players) =>
  Array.from({ length: players }, (_, seat) => NAMES[seat] ?? `Bot ${seat}`);

/**
 * @param {import("./types.js").Api} api
 * @param {Game} game
 * @param {import("./types.js").Terms} terms
 * @returns {Promise<SavedMatch>}
 */
export async function deal(api, game, terms, seed = undefined, earlierHands = []) {
  const { players, cards, rules } = terms;
  const reader = { seatNames: namesFor(players), viewer: YOU };
  const dealt = await api.newGame({
    game: game.id,
    players,
    seed,
    startSeat: terms.isMatch ? earlierHands.length % players : undefined,
    ...game.setup(cards, rules),
    ...reader,
  });
  const { state: start, events: opening = [] } = dealt;
  const { state: view } = await api.view({ state: start, seat: YOU });
  return {
    game: game.id,
    terms,
    earlierHands,
    start,
    opening,
    view,
    played: [],
    ...standingIn(dealt),
  };
}

/** @returns {import("./types.js").Terms} Version 1 kept only the level, beside the first state. */
export function termsOf(/** @type {Game} */ game, /** @type {SavedMatch} */ saved) {
  if (saved.terms) return saved.terms;
  const start = inner(saved.start);
  const players = saved.scores.length;
  return { level: saved.level, players, cards: game.cardsIn?.(start), rules: start.rules ?? {} };
}

function standingIn(/** @type {import("./types.js").wire.ApplyMoveResponseJson} */ answer) {
  const { state, toMove, over, scores, exactScores, winners } = answer;
  return {
    state,
    toMove,
    over,
    scores: exactScores?.map(Number) ?? scores,
    winners: winners ?? [],
  };
}

export class Match {
  /** @type {import("./types.js").Move[]} What the person may play: nothing, off turn. */
  moves = [];
  /** @type {import("./types.js").wire.ClosedMoveJson[]} What they may not, and why. */
  closed = [];
  /** The states before each move, as far as they have been replayed. */
  #states;

  /**
   * @param {import("./types.js").Screen} screen
   * @param {Game} game
   * @param {SavedMatch} saved
   */
  constructor({ api, save }, game, saved) {
    this.api = api;
    this.save = save;
    this.game = game;
    /** @type {SavedMatch} */
    this.saved = { opening: [], undo: [], ...saved, terms: termsOf(game, saved) };
    this.names = namesFor(saved.scores.length);
    /** What the person may see. */
    this.view = saved.view;
    this.#states = [saved.start];
  }

  get botIsToMove() {
    return !this.saved.over && !this.saved.isHeld && this.saved.toMove !== YOU;
  }

  /** Whether the result is shown. The last move of all can still be taken back while it is held. */
  get isOver() {
    return this.saved.over && !this.saved.isHeld;
  }

  update(/** @type {Partial<SavedMatch>} */ changes) {
    this.saved = { ...this.saved, ...changes };
    this.save(this.saved);
  }

  async open() {
    // Version 1 kept no events, so the referee tells them again.
    for (const [index, step] of this.saved.played.entries()) {
      if (step.events) continue;
      // A move that it refuses goes untold: the game goes on from its saved state all the same.
      const untold = () => ({ events: [], endsTurn: true });
      const { events = [], endsTurn } = await this.#replay(index).catch(untold);
      Object.assign(step, { events, endsTurn });
    }
    if (this.saved.isHeld) return;
    this.view = await this.viewOf(this.saved.state);
    await this.#listMoves();
  }

  /** @param {boolean} mayHold Whether a turn that this ends should wait to be confirmed. */
  async play(/** @type {import("./types.js").Move} */ move, mayHold = false) {
    const { state, toMove: seat, scores, played, undo } = this.saved;
    this.moves = [];
    const after = await this.#apply(state, move);
    const { events = [], endsTurn, reveals } = after;
    const view = await this.viewOf(after.state);
    const mayUndo = seat === YOU && this.game.beforeNextTurn;
    const held = mayUndo && mayHold && endsTurn && this.game.beforeNextTurn(view, this.view);
    const canUndo = held || (mayUndo && !endsTurn && !reveals && !after.over);
    const kept = (played.length + 1) % MOVES_BETWEEN_STATES === 0 && { state: after.state };
    this.view = held || view;
    this.update({
      ...standingIn(after),
      view: this.view,
      isHeld: Boolean(held),
      played: [...played, { seat, move: after.move, events, endsTurn, ...kept }],
      undo: canUndo ? [...undo, { state, scores }] : [],
    });
    await this.#listMoves();
  }

  /** Confirms a turn that was held. */
  async release() {
    await this.#show({ undo: [] });
  }

  async undo() {
    const { undo, played } = this.saved;
    await this.#show({
      ...undo.at(-1),
      toMove: YOU,
      over: false,
      winners: [],
      played: played.slice(0, -1),
      undo: undo.slice(0, -1),
    });
  }

  /** Ends the game where it stands, or takes that back. */
  async endEarly(/** @type {boolean} */ isEnded) {
    if (this.saved.over && !this.saved.isEndedEarly) return this.release();
    await this.#show({ over: isEnded, isEndedEarly: isEnded, undo: [], review: undefined });
  }

  async #show(changes) {
    this.moves = [];
    this.view = await this.viewOf(changes.state ?? this.saved.state);
    this.update({ ...changes, view: this.view, isHeld: false });
    await this.#listMoves();
  }

  async #listMoves() {
    const request = { state: this.view, seatNames: this.names, explain: true };
    const isOurs = this.saved.toMove === YOU && !this.saved.isHeld && !this.saved.over;
    const { moves = [], closed = [] } = isOurs ? await this.api.listMoves(request) : {};
    Object.assign(this, { moves, closed });
  }

  /** Its seed is the position's own, so that a reload changes nobody's mind. */
  async botsMove() {
    const { state, toMove: seat, terms, played } = this.saved;
    const request = {
      state: await this.viewOf(state, seat),
      level: terms.level,
      seed: played.length,
    };
    return (await this.api.chooseMove(request)).move;
  }

  async viewOf(state, seat = YOU) {
    return (await this.api.view({ state, seat })).state;
  }

  /** The person's view before one of the moves played. */
  async viewBefore(index, /** @type {AbortSignal} */ signal) {
    const known = (at) => this.#states[at] ?? this.saved.played[at - 1].state;
    let first = index;
    while (!known(first)) first--;
    this.#states[first] = known(first);
    for (let at = first; at < index && !signal.aborted; at++) await this.#replay(at);
    signal.throwIfAborted();
    return this.viewOf(this.#states[index]);
  }

  async #replay(index) {
    const after = await this.#apply(this.#states[index], this.saved.played[index].move);
    this.#states[index + 1] = after.state;
    return after;
  }

  #apply(state, /** @type {import("./types.js").Move} */ { notation }) {
    return this.api.applyMove({ state, move: { notation }, seatNames: this.names, viewer: YOU });
  }
}
