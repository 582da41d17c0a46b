// What the top bar tells of a game: the house rules in force, how to play, and the keys.

import { h, openDialog } from "./dom.js";

const KEYS = [
  ["Arrows, Tab", "go from choice to choice"],
  ["Enter, Space", "take it"],
  ["Esc", "go back"],
  ["P", "play the hinted move"],
];

/** The screen's title, beside the bots' level and the house rules in force. */
export function titleWith(title, /** @type {{text: string}[]} */ terms) {
  const items = terms.map(({ text }) => h("li", {}, text));
  const list = items.length > 0 && h("ul.terms", { "aria-label": "This game" }, items);
  return h(".title-bar", {}, h("h1", {}, title), list);
}

/**
 * @param {any[]} paragraphs
 * @param {{text: string, meaning?: string}[]} houseRules
 * @param {string[][]} moreKeys
 */
export function helpButton(title, paragraphs, houseRules, moreKeys) {
  const rule = ({ text, meaning }) => h("li", {}, h("b", {}, `${text}. `), meaning);
  const key = ([name, effect]) => [h("dt", {}, h("kbd", {}, name)), h("dd", {}, effect)];
  const onclick = () =>
    openDialog(
      title,
      paragraphs.map((paragraph) => h("p", {}, paragraph)),
      houseRules.length > 0 && [
        h("h3", {}, "House rules in this game"),
        h("p", {}, "These come before the usual rules."),
        h("ul.house-rules", {}, houseRules.map(rule)),
      ],
      h("dl.keys", {}, [...KEYS, ...moreKeys].map(key)),
    );
  return h("button", { onclick }, "Help");
}
