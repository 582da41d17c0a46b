// A game against bots. The referee keeps nothing, so this page holds the secret state, and
// hands each seat only its own view.

import { save } from "./storage.js";
import { YOU } from "./words.js";

/**
 * @param {import("./types.js").Api} api
 * @returns {Promise<import("./types.js").SavedMatch>}
 */
export async function deal(api, level, request) {
  const dealt = await api.newGame(request);
  return { game: request.game, level, start: dealt.state, played: [], ...standingIn(dealt) };
}

function standingIn(/** @type {import("./types.js").wire.ApplyMoveResponseJson} */ answer) {
  const { state, toMove, over, scores, winners } = answer;
  return { state, toMove, over, scores, winners: winners ?? [] };
}

export class Match {
  /** @type {import("./types.js").GameState} What the person may see. */
  view;
  /** @type {import("./types.js").Move[]} What the person may play: nothing, off turn. */
  moves = [];

  /**
   * @param {import("./types.js").Api} api
   * @param {import("./types.js").SavedMatch} saved
   */
  constructor(api, saved) {
    this.api = api;
    this.saved = saved;
  }

  get botIsToMove() {
    return !this.saved.over && this.saved.toMove !== YOU;
  }

  /** For every search at this position, so that a reload or a review changes nobody's mind. */
  get seed() {
    return this.saved.played.length;
  }

  /** The GameRecord that Review takes. */
  get record() {
    const moves = this.saved.played.map(({ move }) => ({ notation: move.notation }));
    return { version: 1, start: this.saved.start, moves, seat: YOU };
  }

  async look() {
    const { state, toMove } = this.saved;
    const [seen, listed] = await Promise.all([
      this.api.view({ state, seat: YOU }),
      toMove === YOU ? this.api.listMoves({ state }) : { moves: [] },
    ]);
    this.view = seen.state;
    this.moves = listed.moves;
  }

  async play(/** @type {import("./types.js").Move} */ { notation }) {
    const { state, toMove: seat, played, game } = this.saved;
    this.moves = [];
    const after = await this.api.applyMove({ state, move: { notation } });
    this.saved = {
      ...this.saved,
      ...standingIn(after),
      played: [...played, { seat, move: after.move }],
    };
    save(`play/${game}`, this.saved);
    await this.look();
  }

  async botsMove() {
    const { state, toMove: seat, level } = this.saved;
    const view = await this.api.view({ state, seat });
    return (await this.api.chooseMove({ state: view.state, level, seed: this.seed })).move;
  }

  /** Each of the person's decisions, with the view that it was made on and its place in `played`. */
  async *decisions() {
    let state = this.saved.start;
    for (const [index, { seat, move }] of this.saved.played.entries()) {
      if (seat === YOU) yield { view: (await this.api.view({ state, seat })).state, move, index };
      ({ state } = await this.api.applyMove({ state, move: { notation: move.notation } }));
    }
  }
}
