// The shapes that the modules share. `npm run lint` in clients/js checks the table against them,
// and so against the protos.

import type * as wire from "../../../../js/dist/index.js";

export type { wire };
export type GameState = wire.GameStateJson;
export type Move = wire.MoveJson;
export type GameInfo = wire.GameInfoJson;
export type Components = wire.NamedComponentsJson;
export type Hint = wire.HintResponseJson;
export type Candidate = wire.CandidateJson;

export interface Api {
  chooseMove(request: wire.ChooseMoveRequestJson): Promise<wire.ChooseMoveResponseJson>;
  hint(request: wire.HintRequestJson): Promise<Hint>;
  streamReview(request: wire.ReviewRequestJson): AsyncIterable<wire.ReviewResponseJson>;
  listGames(request: wire.ListGamesRequestJson): Promise<wire.ListGamesResponseJson>;
  newGame(request: wire.NewGameRequestJson): Promise<wire.NewGameResponseJson>;
  listMoves(request: wire.ListMovesRequestJson): Promise<wire.ListMovesResponseJson>;
  applyMove(request: wire.ApplyMoveRequestJson): Promise<wire.ApplyMoveResponseJson>;
  view(request: wire.ViewRequestJson): Promise<wire.ViewResponseJson>;
}

/** One visit to one screen. `signal` is aborted when it ends. */
export interface Screen {
  root: HTMLElement;
  tools: HTMLElement;
  api: Api;
  signal: AbortSignal;
  /** Goes to the screen of that name, even if it is this one. */
  open(name: string): void;
  /** Stores this screen's game, unless another tab has gone on with it. */
  save?(entry: object): void;
}

export type Show = (screen: Screen, game: Game, info: GameInfo, saved: any) => any;

/** What was chosen in the lobby. */
export interface Terms {
  level: wire.LevelJson;
  players: number;
  cards?: string;
  rules?: Record<string, any>;
  /** Hands are added up. */
  isMatch?: boolean;
}

/** Stored as "blindhand.play/<game>". Version 1 has `level`, and none of the other optional fields. */
export interface SavedMatch {
  game: string;
  level?: wire.LevelJson;
  terms?: Terms;
  /** The scores of a match's earlier hands. */
  earlierHands?: number[][];
  start: GameState;
  /** What happened in the deal. */
  opening?: wire.EventJson[];
  played: {
    seat: number;
    move: Move;
    events?: wire.EventJson[];
    endsTurn?: boolean /** Some moves keep the state that they led to. */;
    state?: GameState;
  }[];
  state: GameState;
  /** What the person last saw, to show while the server is away. */
  view?: GameState;
  toMove?: number;
  over: boolean;
  scores: number[];
  winners: number[];
  /** The positions that Undo goes back to, latest last. */
  undo?: { state: GameState; scores: number[] }[];
  /** The person's turn is done, but not yet confirmed. */
  isHeld?: boolean;
  /** The person stopped before the end, and may play on. */
  isEndedEarly?: boolean;
  /** With no verdicts, it has been begun. */
  review?: { verdicts?: Verdict[] };
}

/** One of the fields. A companion's game is a list of these. */
export interface Entry {
  /** A card that was dealt to the person, or that they drew. */
  card?: string;
  /** A card that they turn out not to hold. */
  lost?: string;
  /** With no `card` it was not heard. With no `hit`, the person's hand gives the answer. */
  ask?: {
    seat: number;
    target: number;
    card?: string;
    set?: string;
    hit?: boolean;
    caught?: boolean;
  };
  lay?: { seat: number; set: string };
  /** The seat whose turn it now is. */
  turn?: number;
  /** Something was missed. */
  gap?: boolean;
  count?: { hands: number[]; deck: number };
  /** The person did not get the cards that the companion expected. */
  noDraw?: { isDeckEmpty: boolean };
  end?: boolean;
}

/** On one move, or on one turn in a game with long turns. */
export interface Verdict {
  /** The place in `played` of its first move. */
  index: number;
  name: string;
  word: string;
  played: string;
  better?: string;
  plan?: wire.PlanJson;
  reason?: string;
  loss: number;
  points?: number;
}

/** A line of the story so far. */
export interface Line {
  /** The indexes in the log that it stands for. */
  numbers?: number[];
  content: Content;
  /** What to show under a reason that cites it. */
  quote?(): Content;
}

export interface Selection {
  picked: any;
  /** With `forMs`, the pick is dropped after that long. */
  pick(picked: any, forMs?: number): void;
  watched: number;
  watch(seat: number): void;
}

/** All that a game's module needs to draw. */
export interface Scene<View = any> extends Selection {
  /** The game's own state message, as the person may see it. */
  view: View;
  /** The same before the person's last move, to mark what is new. */
  earlier: View;
  components?: Components;
  names: string[];
  toMove?: number;
  opening: wire.EventJson[];
  played: SavedMatch["played"];
  lines: Line[];
  /** Empty unless the person is to move. */
  moves: Move[];
  closed: wire.ClosedMoveJson[];
  hint: Hint | null;
  /** A move taken from the hint's own panel is not confirmed again. */
  play(move: Move, isHinted?: boolean): void;
  /** The Undo button, if a move can be taken back. */
  undo: Content;
}

export type QuartetsScene = Scene<wire.QuartetsStateJson>;
export type GoFishScene = Scene<wire.GoFishStateJson>;
export type BooksScene = Scene<wire.BooksOfTimeStateJson>;

/** Elements, text and nested lists of them. */
type Content = unknown;

export interface Prompt {
  text: Content;
  actions?: Content;
  waiting?: boolean;
  /** It scrolls away with the page, rather than cover it. */
  isTall?: boolean;
}

export interface Game {
  id: string;
  usualPlayers: number;
  /** What a score counts. Default: "point". */
  unit?: string;
  /** How players count a score: as it is, as "penalties" where it is negative, or only "gains". */
  tally?: string;
  /** If set, hands can be added up until a total is this far from 0. */
  matchTo?: number;
  teams?: number[][];
  /** A sentence, with the cards that it names in their colours. */
  mention?(text: string): Content;
  /** The share of the usual wait that comes before a bot's move, after this one. */
  paceAfter?(step?: SavedMatch["played"][0]): number;
  /** House rules that do nothing in a game against bots. */
  idleRules?: string[];
  howToPlay(info: GameInfo, rules: Record<string, any>): Content[];
  /** More keys for Help, each with what it does. */
  keys?: string[][];
  setup(cards: string, rules: Record<string, any>): wire.NewGameRequestJson;
  /** The name of the deck or component set in a state. */
  cardsIn?(view: any): string | undefined;
  emblem(info: GameInfo): Content;
  board(scene: Scene): Content;
  /** What to do now, on the person's turn. */
  prompt(scene: Scene): Prompt;
  /** Oldest first. */
  story(scene: Omit<Scene, keyof Selection | "lines">): Line[];
  /**
   * Makes the moves of a turn undoable. Gives the view after the person's last move without what
   * the turn's end brought to light, or null if the move itself turned up a card.
   */
  beforeNextTurn?(after: GameState, before: GameState): GameState | null;
  /** The heat map's tables. */
  heatGroups?(
    scene: Scene,
  ): { name: string; style?: object; cards: { id: string; name: string }[] }[];
  /** Its columns. Default: the rivals' hands and the deck. */
  heatPlaces?(scene: Scene): { name: string; chanceIn(where: wire.WhereaboutsJson): unknown }[];
  companion?: Companion;
}

export interface Companion {
  title: string;
  description: string;
  fields(saved: any): Content;
  /** What to store as "blindhand.companion/<game>". */
  begin(choices: FormData, info: GameInfo): object;
  show: Show;
}
