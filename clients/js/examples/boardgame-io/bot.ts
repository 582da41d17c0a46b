/** All that it takes to give game.ts a blindhand bot. */

import { connect, type QuartetsEventJson } from "@blindhand/client";
import { BlindhandBot } from "@blindhand/client/boardgame.io";
import type { Ctx, PlayerID } from "boardgame.io";
import { type Card, FAMILIES, type Happening, type Table } from "./game";

const cardId = (card: Card) => `${card.family}/${card.number}`;

function toEvent(it: Happening): QuartetsEventJson {
  const seat = Number(it.player);
  if (it.type === "draw") return { draw: { seat } };
  if (it.type === "quartet") return { lay: { seat, set: it.family } };
  return { ask: { seat, target: Number(it.asked), card: cardId(it.card), hit: it.got } };
}

export class QuartetsBot extends BlindhandBot<Table> {
  client = connect(process.env.BLINDHAND_URL ?? "http://127.0.0.1:8080");

  toState(G: Table, ctx: Ctx, me: PlayerID) {
    const players = ctx.playOrder.map((player) => ({
      hand: player === me ? G.hands[me].map(cardId) : [],
      handSize: G.hands[player].length,
      laid: G.quartets[player],
    }));
    const customDeck = { sets: FAMILIES.map((id) => ({ id })) };
    const rules = { handSize: 4 };
    const log = G.history.map(toEvent);
    return { quartets: { players, toMove: Number(me), log, customDeck, rules } };
  }

  toNotation(_move: string, [asked, card]: [PlayerID, Card]) {
    return `ask ${asked} ${cardId(card)}`;
  }
}
