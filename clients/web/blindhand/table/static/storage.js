// What survives a reload. Each entry carries its format's version, and old ones must keep opening.

import { showNotice } from "./trouble.js";

const VERSION = 2;

const keyOf = (name) => `blindhand.${name}`;

export const isStored = (/** @type {string} */ name) => localStorage.getItem(keyOf(name)) !== null;

/** The names of the entries that begin so. */
export const namesStored = (/** @type {string} */ start) =>
  Object.keys(localStorage)
    .filter((key) => key.startsWith(keyOf(start)))
    .map((key) => key.slice(keyOf("").length));

export const forget = (/** @type {string} */ name) => localStorage.removeItem(keyOf(name));

/** The entry, or null if there is none that this page can read. */
export function load(/** @type {string} */ name) {
  try {
    const entry = JSON.parse(localStorage.getItem(keyOf(name)));
    if (entry === null || entry.version <= VERSION) return entry;
    showNotice(`What is saved as "${name}" is from a newer blindhand, and cannot be opened.`);
  } catch (error) {
    showNotice(`What is saved as "${name}" cannot be read: ${error.message}`);
  }
  return null;
}

/** @returns {boolean} Whether it was stored. */
export function save(/** @type {string} */ name, entry) {
  try {
    localStorage.setItem(keyOf(name), JSON.stringify({ ...entry, version: VERSION }));
    return true;
  } catch (error) {
    showNotice(`This browser would not save the game, so a reload would lose it: ${error.message}`);
    return false;
  }
}

/**
 * Saves a game that is open, but never over what another tab has saved since.
 * @param {string} name
 * @param {AbortSignal} signal Ends the watch for other tabs.
 * @param {() => void} onOvertaken Must abort `signal`.
 */
export function saver(name, signal, onOvertaken) {
  let known = localStorage.getItem(keyOf(name));
  const check = () => localStorage.getItem(keyOf(name)) === known || onOvertaken();
  addEventListener("storage", check, { signal });
  return (entry) => {
    if (!signal.aborted) check(); // a tab that was asleep has had no event
    signal.throwIfAborted();
    save(name, entry);
    known = localStorage.getItem(keyOf(name));
  };
}

export function preferences() {
  return { pace: "steady", alwaysHint: false, ...load("preferences") };
}

export function prefer(changes) {
  save("preferences", { ...preferences(), ...changes });
}
