// What survives a reload. Each entry carries its format's version, and old ones must keep opening.

import { showNotice } from "./trouble.js";

const VERSION = 1;

/** The entry, or null if there is none that this page can read. */
export function load(/** @type {string} */ name) {
  try {
    const entry = JSON.parse(localStorage.getItem(`blindhand.${name}`));
    if (entry === null || entry.version === VERSION) return entry;
    showNotice(`What is saved as "${name}" is from a newer blindhand, and cannot be opened.`);
  } catch (error) {
    showNotice(`What is saved as "${name}" cannot be read: ${error.message}`);
  }
  return null;
}

/** @returns {boolean} Whether it was stored. */
export function save(/** @type {string} */ name, entry) {
  try {
    localStorage.setItem(`blindhand.${name}`, JSON.stringify({ version: VERSION, ...entry }));
    return true;
  } catch (error) {
    showNotice(`This browser would not save the game, so a reload would lose it: ${error.message}`);
    return false;
  }
}

export function preferences() {
  return { pace: "steady", alwaysHint: false, ...load("preferences") };
}

export function prefer(changes) {
  save("preferences", { ...preferences(), ...changes });
}
