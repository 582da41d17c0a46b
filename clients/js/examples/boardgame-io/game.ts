/** A small game of Quartets for boardgame.io. It knows nothing of blindhand. */

import type { Ctx, Game, Move, PlayerID } from "boardgame.io";
import { INVALID_MOVE } from "boardgame.io/core";

export const FAMILIES = ["owls", "foxes", "frogs", "bees", "crabs", "hares"];
const HAND_SIZE = 4;

export type Card = { family: string; number: number };

export type Happening =
  | { type: "ask"; player: PlayerID; asked: PlayerID; card: Card; got: boolean }
  | { type: "draw"; player: PlayerID }
  | { type: "quartet"; player: PlayerID; family: string };

export interface Table {
  pile: Card[];
  hands: Record<PlayerID, Card[]>;
  quartets: Record<PlayerID, string[]>;
  history: Happening[];
}

const cardsOf = (family: string) => [1, 2, 3, 4].map((number) => ({ family, number }));
const matches = (a: Card) => (b: Card) => a.family === b.family && a.number === b.number;

function layQuartets(G: Table, player: PlayerID) {
  for (const family of FAMILIES) {
    const others = G.hands[player].filter((card) => card.family !== family);
    if (G.hands[player].length - others.length === 4) {
      G.hands[player] = others;
      G.quartets[player].push(family);
      G.history.push({ type: "quartet", player, family });
    }
  }
}

function draw(G: Table, player: PlayerID) {
  const card = G.pile.pop();
  if (!card) return;
  G.hands[player].push(card);
  G.history.push({ type: "draw", player });
  layQuartets(G, player);
}

function refill(G: Table, players: PlayerID[]) {
  for (const player of players) if (G.hands[player].length === 0) draw(G, player);
}

function possibleAsks(G: Table, ctx: Ctx): [PlayerID, Card][] {
  const hand = G.hands[ctx.currentPlayer];
  const wanted = FAMILIES.filter((family) => hand.some((card) => card.family === family))
    .flatMap(cardsOf)
    .filter((card) => !hand.some(matches(card)));
  return ctx.playOrder
    .filter((player) => player !== ctx.currentPlayer && G.hands[player].length > 0)
    .flatMap((player) => wanted.map((card): [PlayerID, Card] => [player, card]));
}

const ask: Move<Table> = ({ G, ctx, events, playerID: player }, asked: PlayerID, card: Card) => {
  if (!possibleAsks(G, ctx).some(([who, what]) => who === asked && matches(card)(what))) {
    return INVALID_MOVE;
  }
  const place = G.hands[asked].findIndex(matches(card));
  G.history.push({ type: "ask", player, asked, card, got: place >= 0 });
  if (place >= 0) {
    G.hands[player].push(...G.hands[asked].splice(place, 1));
    layQuartets(G, player);
  } else {
    draw(G, player);
  }
  refill(G, [asked, player]);
  if (place < 0 || G.hands[player].length === 0) events.endTurn();
};

export const Quartets: Game<Table> = {
  name: "quartets",
  minPlayers: 2,
  maxPlayers: 4,

  setup: ({ ctx, random }) => {
    const pile = random.Shuffle(FAMILIES.flatMap(cardsOf));
    const G: Table = { pile, hands: {}, quartets: {}, history: [] };
    for (const player of ctx.playOrder) {
      G.hands[player] = pile.splice(0, HAND_SIZE);
      G.quartets[player] = [];
      layQuartets(G, player);
    }
    refill(G, ctx.playOrder);
    return G;
  },

  moves: { ask },

  turn: {
    order: {
      first: () => 0,
      // To the left, past anyone who is out of cards.
      next: ({ G, ctx }) =>
        ctx.playOrder
          .map((_, step) => (ctx.playOrderPos + step + 1) % ctx.numPlayers)
          .find((position) => G.hands[ctx.playOrder[position]].length > 0),
    },
  },

  endIf: ({ G }) => {
    const laid = Object.values(G.quartets);
    if (laid.flat().length === FAMILIES.length) return { scores: laid.map((own) => own.length) };
  },

  ai: { enumerate: (G, ctx) => possibleAsks(G, ctx).map((args) => ({ move: "ask", args })) },
};
