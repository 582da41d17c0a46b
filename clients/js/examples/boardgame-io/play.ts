/**
 * Plays one game on a local boardgame.io master: seat 0 at random, against two blindhand bots.
 * It prints what seat 0 saw, and the scores, in the form that `blindhand check` reads.
 */

import { RandomBot } from "boardgame.io/ai";
import { Client } from "boardgame.io/client";
import { Local } from "boardgame.io/multiplayer";
import { OhHellBot, seenBy } from "./bot";
import { OhHell } from "./game";

const client = Client({
  game: { ...OhHell, seed: process.argv[2] },
  numPlayers: 3,
  multiplayer: Local({ bots: { 0: RandomBot, 1: OhHellBot, 2: OhHellBot } }),
  playerID: "0",
  debug: false,
});

client.subscribe((state) => {
  if (!state?.ctx.gameover) return;
  console.log(JSON.stringify({ ...seenBy(state.G, state.ctx, "0"), ...state.ctx.gameover }));
});
client.start();
