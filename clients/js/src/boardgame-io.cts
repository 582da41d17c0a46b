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

  /** Called when the bot has had to move without blindhand. Throw here to stop the game instead. */
  onFailure(error: unknown): void {
    console.warn(`blindhand gave no move, so the bot plays a legal one at random: ${error}`);
  }

  /** boardgame.io does not catch a bot's errors, and in Node one would end the process. */
  async play({ G, ctx }: State<G>, playerID: PlayerID) {
    const listed = this.enumerate(G, ctx, playerID);
    try {
      const actions = new Map(
        listed.map((action) => [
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
    } catch (error) {
      if (listed.length === 0) throw error;
      this.onFailure(error);
      const metadata = { label: "A random move", playouts: 0, warnings: [String(error)] };
      return { action: listed[Math.floor(Math.random() * listed.length)], metadata };
    }
  }
}
