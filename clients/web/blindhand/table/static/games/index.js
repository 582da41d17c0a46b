// The games that the table can draw. What each must offer is `Game` in types.d.ts.

import { booksOfTime } from "./books-of-time/index.js";
import { cardGame } from "./cards/index.js";
import { goFish } from "./go-fish/index.js";
import { plainGame } from "./plain/index.js";
import { quartets } from "./quartets/index.js";

const GAMES = [quartets, booksOfTime, goFish];

const drawn = (info) => (info.custom ? undefined : GAMES.find(({ id }) => id === info.id));

/** @returns {import("../types.js").Game} A game that declares no cards gets the plain table. */
export const gameFor = (/** @type {import("../types.js").GameInfo} */ info) =>
  drawn(info) ?? (info.custom?.cardTable ? cardGame(info) : plainGame(info));

/** The server lists the operator's own games before the library's, so they come first of all. */
export const inLobbyOrder = (/** @type {import("../types.js").GameInfo[]} */ infos) =>
  infos.toSorted((a, b) => GAMES.indexOf(drawn(a)) - GAMES.indexOf(drawn(b)));
