/** Plays one game on a local boardgame.io master: seat 0 at random, against two blindhand bots. */

import { RandomBot } from "boardgame.io/ai";
import { Client } from "boardgame.io/client";
import { Local } from "boardgame.io/multiplayer";
import { QuartetsBot } from "./bot";
import { Quartets } from "./game";

const client = Client({
  game: { ...Quartets, seed: process.argv[2] },
  numPlayers: 3,
  multiplayer: Local({ bots: { 0: RandomBot, 1: QuartetsBot, 2: QuartetsBot } }),
  playerID: "0",
  debug: false,
});

client.subscribe((state) => {
  if (state?.ctx.gameover) console.log(JSON.stringify(state.ctx.gameover));
});
client.start();
