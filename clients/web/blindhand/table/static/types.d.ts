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
  review(request: wire.ReviewRequestJson): Promise<wire.ReviewResponseJson>;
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
}

export type Show = (screen: Screen, game: Game, info: GameInfo, saved: any) => any;

/** Stored as "blindhand.play/<game>". */
export interface SavedMatch {
  game: string;
  level: wire.LevelJson;
  start: GameState;
  played: { seat: number; move: Move }[];
  state: GameState;
  toMove?: number;
  over: boolean;
  scores: number[];
  winners: number[];
}

export interface Verdict extends wire.MoveReviewJson {
  number: number;
  view: GameState;
  word: string;
}

export interface Selection {
  picked: any;
  pick(picked: any): void;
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
  played: SavedMatch["played"];
  /** Empty unless the person is to move. */
  moves: Move[];
  hint: Hint | null;
  play(move: Move): void;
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
}

export interface Game {
  id: string;
  /** Its name in GameState's JSON. */
  field: keyof GameState;
  usualPlayers: number;
  /** Labels, by the name of the rule's field. */
  houseRules: Record<string, string>;
  howToPlay: string[];
  setup(componentsName: string, rules: Record<string, boolean>): wire.NewGameRequestJson;
  componentsName(view: any): string | undefined;
  emblem(components?: Components): Content;
  board(scene: Scene): Content;
  /** What to do now, on the person's turn. */
  prompt(scene: Scene): Prompt;
  /** One line an event, oldest first. */
  story(scene: Scene): Content[];
  /** The heat map's columns. */
  heatGroups(
    scene: Scene,
  ): { name: string; style?: object; cards: { id: string; name: string }[] }[];
  companion?: Companion;
}

export interface Companion {
  title: string;
  description: string;
  fields(): Content;
  /** What to store as "blindhand.companion/<game>". */
  begin(choices: FormData, rules: Record<string, boolean>, info: GameInfo): object;
  show: Show;
}
