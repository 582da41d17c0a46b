// Version 1 stored neither who asked nor the rivals' sets that the asks had proved complete.

import { Tracker } from "./tracker.js";

/** @returns {import("../../../types.js").Entry[]} The entries of a game saved as version 1. */
export function upgradedEntries(deck, game) {
  const tracker = new Tracker(deck, { ...game, entries: [] });
  const entries = [];
  const enter = (entry) => {
    entries.push(entry);
    tracker.enter(entry);
  };
  for (const entry of game.entries) {
    enter(entry.ask ? { ask: { seat: tracker.toMove, ...entry.ask } } : entry);
    while (tracker.likelyLays.length > 0) enter({ lay: tracker.likelyLays[0] });
  }
  return entries;
}
