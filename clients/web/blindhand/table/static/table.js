// The layout that every game shares: a prompt, the board and heat map, advice and the story so far.

import { announce, h, panel, patch } from "./dom.js";
import { heatMap } from "./heat-map.js";
import { listenToKeys } from "./keys.js";
import { YOU } from "./words.js";

/** A game's deck or component set from ListGames. No name means the default. */
export function componentsNamed(/** @type {import("./types.js").GameInfo} */ info, name) {
  const found = info.components?.find((each) => !name || each.name === name);
  if (name && !found) throw new Error(`this server has not loaded "${name}", which the game uses`);
  return found;
}

/** @returns {import("./types.js").Line[]} One line for each event, in the server's words. */
export function eventLines(scene, dress) {
  const events = [...scene.opening, ...scene.played.flatMap(({ events }) => events)];
  return events.map((event) => ({
    numbers: [event.number],
    content: dress(event),
    quote: () => event.text,
  }));
}

export class Table {
  /** The first half of a choice that takes two clicks, in the game's own terms. */
  picked = null;
  /** The seat whose things are laid out, in games where they do not all fit. */
  watched = YOU;
  isFresh = false;

  /**
   * @param {import("./types.js").Screen} screen
   * @param {import("./types.js").Game} game
   * @param {() => void} onChange Calls `draw`.
   */
  constructor({ root, signal }, game, onChange) {
    this.root = root;
    this.signal = signal;
    this.game = game;
    this.onChange = onChange;

    listenToKeys(root, signal, () => this.picked !== null && this.pick(null));
  }

  /** @param {() => import("./types.js").Prompt} [prompt] Given if nothing else is to change. */
  pick(picked, prompt) {
    this.picked = picked;
    if (prompt) patch(this.root.querySelector(".prompt"), promptBar(prompt()));
    else this.onChange();
    const bar = this.root.querySelector(".prompt");
    const next = bar.querySelector(".hinted") ?? bar.querySelector(".choice") ?? bar;
    const keepsFocus =
      !prompt && (picked === null || document.activeElement.matches(".prompt .choice"));
    if (!keepsFocus)
      /** @type {HTMLElement} */ (next).focus({ preventScroll: !bar.matches(".tall") });
  }

  /** Draws a new position. */
  moveOn() {
    this.picked = null;
    this.isFresh = true;
    this.onChange();
    this.isFresh = false;
  }

  /**
   * @param {any} position A Scene, less what this table remembers.
   * @param {import("./types.js").Prompt | false} prompt In place of the game's own.
   * @param {any} side
   */
  draw(position, prompt, side) {
    if (this.isFresh && position.moves.length > 0) this.watched = YOU;
    const { root, game, picked, watched } = this;
    const watch = (seat) => {
      this.watched = seat;
      this.onChange();
    };
    const pick = (it, forMs) => {
      this.pick(it);
      if (forMs)
        setTimeout(() => this.picked === it && !this.signal.aborted && this.pick(null), forMs);
    };
    const scene = { picked, pick, watched, watch, ...position };
    const lines = scene.lines.map(storyLine).reverse();
    const felt = [
      promptBar(prompt || game.prompt(scene)),
      game.board(scene),
      heatMap(game, scene, this.onChange),
    ];
    const story = lines.length > 0 && panel("So far", {}, h("ol.story", { tabindex: 0 }, lines));
    const latest = lines[0]?.lastChild.textContent ?? "";
    const table = h(".table", {}, h(".felt", {}, felt), h(".side", {}, side, story));
    if (root.firstChild) patch(root.firstChild, table);
    else root.append(table);

    /** @type {HTMLElement} */
    const bar = root.querySelector(".prompt");
    if (document.activeElement === document.body) bar.focus({ preventScroll: true });
    if (this.isFresh) announce(`${latest} ${bar.firstChild.textContent}`);
  }
}

function promptBar(/** @type {import("./types.js").Prompt} */ { text, actions, waiting, isTall }) {
  return h(
    "section.prompt",
    { "aria-label": "Prompt", key: "prompt", tabindex: -1, class: { waiting, tall: isTall } },
    h("p", {}, text),
    h(".actions", {}, actions),
  );
}

/** Under its number in the log, by which reasons and reviews cite it. */
function storyLine(/** @type {import("./types.js").Line} */ { numbers = [], content }, key) {
  return h("li", { key }, h("small.index", {}, numbers[0]), h(".told", {}, content));
}
