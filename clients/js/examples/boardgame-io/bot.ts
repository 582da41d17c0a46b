/** All that it takes to give game.ts a blindhand bot. */

import { connect, type GameStateJson } from "@blindhand/client";
import { BlindhandBot } from "@blindhand/client/boardgame.io";
import type { Ctx, PlayerID } from "boardgame.io";
import { type Table, TRICKS } from "./game";

const notation = (move: string, what: unknown) => (move === "bid" ? `bid ${what}` : `${what}`);

/** What a player saw of the deal, and then every move. */
export function seenBy(G: Table, ctx: Ctx, me: PlayerID): GameStateJson {
  const deal = { seen: { hand: G.dealt[me], turned: [G.turned] } };
  const moves = G.turns.map((it) => ({
    seat: Number(it.player),
    move: notation(it.move, it.what),
  }));
  const table = { game: "oh-hell", players: ctx.numPlayers, options: { tricks: TRICKS } };
  return { custom: { ...table, seat: Number(me), history: [deal, ...moves] } };
}

export class OhHellBot extends BlindhandBot<Table> {
  client = connect(process.env.BLINDHAND_URL ?? "http://127.0.0.1:8080");
  toState = seenBy;
  toNotation = (move: string, [what]: unknown[]) => notation(move, what);
}
