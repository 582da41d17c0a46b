// The layout that every game shares: a prompt, the board and heat map, advice and the story so far.

import { announce, h, panel, redraw } from "./dom.js";
import { heatMap } from "./heat-map.js";
import { listenToKeys } from "./keys.js";
import { YOU } from "./words.js";

/** A game's deck or component set from ListGames. No name means the default. */
export function componentsNamed(/** @type {import("./types.js").GameInfo} */ info, name) {
  const found = info.components?.find((each) => !name || each.name === name);
  if (name && !found) throw new Error(`this server has not loaded "${name}", which the game uses`);
  return found;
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
    this.game = game;
    this.onChange = onChange;
    listenToKeys(root, signal, () => this.picked !== null && this.pick(null));
  }

  pick(picked) {
    this.picked = picked;
    this.onChange();
    /** @type {HTMLElement} */
    const next =
      this.root.querySelector(".prompt .hinted") ?? this.root.querySelector(".prompt .choice");
    if (picked !== null) next?.focus({ preventScroll: true });
  }

  /** Draws a new position. */
  moveOn() {
    this.picked = null;
    this.isFresh = true;
    this.onChange();
    this.isFresh = false;
  }

  /**
   * @param {Omit<import("./types.js").Scene, keyof import("./types.js").Selection>} position
   * @param {import("./types.js").Prompt | false} prompt In place of the game's own.
   * @param {Node} side
   */
  draw(position, prompt, side) {
    if (this.isFresh && position.moves.length > 0) this.watched = YOU;
    const { root, game, picked, watched } = this;
    const watch = (seat) => {
      this.watched = seat;
      this.onChange();
    };
    const scene = { ...position, picked, pick: (it) => this.pick(it), watched, watch };
    const { text, actions, waiting } = prompt || game.prompt(scene);
    // Numbered from 0, as the reasons of hints cite them.
    const lines = game
      .story(scene)
      .map((line, index) => h("li", { value: index }, line))
      .reverse();
    const bar = h(
      "section.prompt",
      { "aria-label": "Prompt", key: "prompt", tabindex: -1, class: { waiting } },
      h("p", {}, text),
      h(".actions", {}, actions),
    );
    redraw(
      root,
      h(
        ".table",
        { class: { fresh: this.isFresh } },
        h(".felt", {}, bar, game.board(scene), heatMap(game, scene, this.onChange)),
        h(
          "aside",
          {},
          side,
          lines.length > 0 &&
            panel("So far", {}, h("ol.story", { key: "story", tabindex: 0 }, lines)),
        ),
      ),
    );
    if (document.activeElement === document.body) bar.focus({ preventScroll: true });
    if (this.isFresh) announce(`${lines[0]?.textContent ?? ""} ${bar.firstChild.textContent}`);
  }
}
