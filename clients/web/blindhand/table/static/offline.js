// What the page keeps so that it opens while the server is away.

import { connect } from "./api.js";
import { load, save } from "./storage.js";

/** Browsers allow service workers only over HTTPS and on loopback. */
export const canReloadOffline = () => "serviceWorker" in navigator;

export async function keepFiles() {
  if (!canReloadOffline() || navigator.serviceWorker.controller) return;
  const worker = await navigator.serviceWorker.register("service-worker.js").catch(() => null);
  if (!worker) return; // refused, as in a private window
  // The worker has not seen this first visit's files go by.
  const files = /** @type {PerformanceResourceTiming[]} */ (
    performance.getEntriesByType("resource")
  )
    .filter(({ initiatorType }) => initiatorType !== "fetch")
    .map(({ name }) => name);
  await (await caches.open("blindhand")).addAll([...new Set([location.pathname, ...files])]);
}

/**
 * The server's games, or while it is away those that it last offered.
 * @returns {Promise<import("./types.js").GameInfo[]>}
 */
export function listGames(/** @type {AbortSignal} */ signal) {
  return new Promise((resolve, reject) => {
    const useKept = () => {
      const kept = load("games");
      if (kept) resolve(kept.games);
    };
    const keep = ({ games }) => {
      save("games", { games });
      resolve(games);
    };
    connect(signal, useKept).listGames({}).then(keep, reject);
  });
}
