/** One hand of Oh Hell for boardgame.io. It knows nothing of blindhand. */

import type { Ctx, Game, Move, PlayerID } from "boardgame.io";
import { INVALID_MOVE } from "boardgame.io/core";

export const TRICKS = 7;
const RANKS = "23456789TJQKA";
const DECK = [..."CDHS"].flatMap((suit) => [...RANKS].map((rank) => rank + suit));

/** A rank and a suit, such as "QS". */
export type Card = string;

export type Turn = { player: PlayerID; move: "bid" | "play"; what: number | Card };

export interface Table {
  dealt: Record<PlayerID, Card[]>;
  /** Its suit is trumps. */
  turned: Card;
  bids: number[];
  taken: number[];
  trick: { player: PlayerID; card: Card }[];
  turns: Turn[];
}

function options(G: Table, ctx: Ctx): Omit<Turn, "player">[] {
  if (G.bids.length < ctx.numPlayers) {
    // The last bid may not make the bids add up to the number of tricks.
    const isLast = G.bids.length === ctx.numPlayers - 1;
    const barred = isLast ? G.bids.reduce((left, bid) => left - bid, TRICKS) : -1;
    const bids = [...Array(TRICKS + 1).keys()].filter((bid) => bid !== barred);
    return bids.map((what) => ({ move: "bid", what }));
  }
  const hand = G.dealt[ctx.currentPlayer].filter((card) => !G.turns.some((it) => it.what === card));
  const following = hand.filter((card) => card[1] === G.trick[0]?.card[1]);
  return (following.length ? following : hand).map((what) => ({ move: "play", what }));
}

/** Notes the turn, if it is allowed. */
function take(G: Table, ctx: Ctx, move: Turn["move"], what: Turn["what"]): boolean {
  if (!options(G, ctx).some((it) => it.move === move && it.what === what)) return false;
  G.turns.push({ player: ctx.currentPlayer, move, what });
  return true;
}

function winnerOf({ trick, turned }: Table): PlayerID {
  const suits = [trick[0].card[1], turned[1]];
  const power = (card: Card) => RANKS.length * suits.lastIndexOf(card[1]) + RANKS.indexOf(card[0]);
  return trick.reduce((best, it) => (power(it.card) > power(best.card) ? it : best)).player;
}

const bid: Move<Table> = ({ G, ctx, events }, tricks: number) => {
  if (!take(G, ctx, "bid", tricks)) return INVALID_MOVE;
  G.bids.push(tricks);
  events.endTurn();
};

const play: Move<Table> = ({ G, ctx, events }, card: Card) => {
  if (!take(G, ctx, "play", card)) return INVALID_MOVE;
  G.trick.push({ player: ctx.currentPlayer, card });
  if (G.trick.length < ctx.numPlayers) return events.endTurn();
  const next = winnerOf(G);
  G.taken[Number(next)] += 1;
  G.trick = [];
  events.endTurn({ next });
};

export const OhHell: Game<Table> = {
  name: "oh-hell",
  minPlayers: 3,
  maxPlayers: 7,

  setup: ({ ctx, random }) => {
    const [turned, ...deck] = random.Shuffle(DECK);
    const dealt = Object.fromEntries(ctx.playOrder.map((it) => [it, deck.splice(0, TRICKS)]));
    return { dealt, turned, bids: [], taken: ctx.playOrder.map(() => 0), trick: [], turns: [] };
  },

  moves: { bid, play },

  endIf: ({ G, ctx }) => {
    if (G.turns.length < ctx.numPlayers * (1 + TRICKS)) return;
    return { scores: G.taken.map((tricks, seat) => tricks + (tricks === G.bids[seat] ? 10 : 0)) };
  },

  ai: { enumerate: (G, ctx) => options(G, ctx).map(({ move, what }) => ({ move, args: [what] })) },
};
