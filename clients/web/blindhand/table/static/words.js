// Small pieces of English.

/** @type {[string, string][]} */
export const LEVELS = [
  ["LEVEL_BEGINNER", "Beginner"],
  ["LEVEL_EASY", "Easy"],
  ["LEVEL_MEDIUM", "Medium"],
  ["LEVEL_HARD", "Hard"],
  ["LEVEL_EXPERT", "Expert"],
];

/** The person at this page sits in seat 0, and the others follow to the left. */
export const YOU = 0;
export const NAMES = ["You", "Wren", "Heron", "Finch", "Owl", "Lark", "Crane", "Swift"];

/** Only a certainty reads as 0% or 100%. */
export function percent(/** @type {number} */ chance) {
  if (chance > 0 && chance < 0.005) return "<1%";
  if (chance >= 0.995 && chance < 1) return ">99%";
  return `${Math.round(chance * 100)}%`;
}

export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
/** An estimate, such as "1.0 points". */
export const tenths = (number, noun = "point") =>
  `${(Math.round(number * 10) / 10).toFixed(1).replace("-", "−")} ${noun}s`;
export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);
/** A name from code, such as "handSize" or "hand_size", as words. */
export const spaced = (name) =>
  capitalized(
    name.replace(/(?<=[a-z])[A-Z]/g, (it) => ` ${it.toLowerCase()}`).replaceAll("_", " "),
  );
export const signed = (number) => (number < 0 ? `−${-number}` : `+${number}`);
export const listed = (items) => new Intl.ListFormat("en-GB").format(items);
