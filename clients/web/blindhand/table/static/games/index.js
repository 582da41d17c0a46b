// The games that the table can draw. What each must offer is `Game` in types.d.ts.

import { booksOfTime } from "./books-of-time/index.js";
import { goFish } from "./go-fish/index.js";
import { quartets } from "./quartets/index.js";

export const GAMES = [quartets, booksOfTime, goFish];
