// CommonJS, because Node cannot load "boardgame.io/ai" from an ES module.

import type { Ctx, PlayerID, State } from "boardgame.io";
import { Bot } from "boardgame.io/ai";
import { type Blindhand, fromJson, type GameStateJson, GameStateSchema, Level } from "./index.js";

/**
 * A boardgame.io bot that asks blindhand. Subclass it, and hand the subclass to `Local({ bots })`
 * or an instance to `Step`. It plays only moves that the game's `ai.enumerate` lists.
 */
export abstract class BlindhandBot<G> extends Bot {
  /** What `connect` returns. */
  abstract client: Blindhand;

  level: Level = Level.EXPERT;

  /** The game as blindhand's JSON state, with at least what `playerID` may see. */
  abstract toState(G: G, ctx: Ctx, playerID: PlayerID): GameStateJson;

  /** One of the game's moves in blindhand's notation, spelt as ListMoves spells it. */
  abstract toNotation(move: string, args: unknown[]): string;

  async play({ G, ctx }: State<G>, playerID: PlayerID) {
    const actions = new Map(
      this.enumerate(G, ctx, playerID).map((action) => [
        this.toNotation(action.payload.type, action.payload.args ?? []),
        action,
      ]),
    );
    const { move, stats, warnings } = await this.client.bot.chooseMove({
      state: fromJson(GameStateSchema, this.toState(G, ctx, playerID)),
      level: this.level,
      legalMoves: [...actions.keys()].map((notation) => ({ notation })),
    });
    const action = move && actions.get(move.notation);
    if (!action) {
      throw new Error(`blindhand chose "${move?.notation}", which toNotation gives for no move`);
    }
    return { action, metadata: { label: move.label, playouts: stats?.playouts, warnings } };
  }
}
