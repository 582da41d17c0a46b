// Small pieces of English.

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
export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const listed = (items) => new Intl.ListFormat("en-GB").format(items);

/** The server calls players "seat 1" and so on. */
export function withNames(/** @type {string} */ text, /** @type {string[]} */ names) {
  return text.replace(/\b[Ss]eat (\d)\b/g, (words, seat) => (seat > 0 && names[seat]) || words);
}

export function outcome(/** @type {number[]} */ winners, /** @type {string[]} */ names) {
  const who = listed(winners.map((seat) => names[seat]));
  if (winners.length > 1) return `${who} share the win.`;
  return winners[0] === YOU ? "You win!" : `${who} wins.`;
}
