// Asks for hints, and shows the best moves with their reasons.

import { connect } from "./api.js";
import { checkbox, h, panel } from "./dom.js";
import { prefer, preferences } from "./storage.js";
import { capitalized, percent, tenths } from "./words.js";

/** @typedef {import("./types.js").Candidate} Candidate */

const SHOWN = 3;

export class Advice {
  /** @type {import("./types.js").Hint | null} */
  hint = null;
  request = null;
  isWanted = false;
  isThinking = false;
  refusal = "";
  /** The place of the candidate whose reason is open, beside the first's. */
  #opened = 0;
  #call = new AbortController();

  /** @param {import("./types.js").Screen} screen */
  constructor(
    { signal },
    /** @type {import("./types.js").Game} */ game,
    /** @type {() => void} */ onChange,
  ) {
    this.signal = signal;
    this.game = game;
    this.onChange = onChange;
  }

  /** Forgets the last position's hint. `request` is null if there is nothing to advise on. */
  turnTo(request, /** @type {boolean} */ askAtOnce) {
    this.#call.abort();
    this.#opened = 0;
    const isWanted = Boolean(request) && askAtOnce;
    // The heat map stays until the next one comes, so that the page does not jump.
    const hint = isWanted && this.hint ? { belief: this.hint.belief } : null;
    Object.assign(this, { request, hint, isWanted, isThinking: false, refusal: "" });
    if (isWanted) this.ask();
  }

  async ask() {
    this.#call = new AbortController();
    const signal = AbortSignal.any([this.signal, this.#call.signal]);
    this.isWanted = true;
    this.isThinking = true;
    const answer = await connect(signal)
      .hint(this.request)
      .then(
        (hint) => ({ hint }),
        (error) => ({ hint: null, refusal: `No hint: ${error.message}.` }),
      );
    if (signal.aborted) return; // play has gone on meanwhile
    Object.assign(this, { isThinking: false, ...answer });
    this.onChange();
  }

  /** @param {Pick<import("./types.js").Scene, "play" | "lines">} scene */
  panel(scene, { controls = this.#controls(), verb = "Play" } = {}) {
    const isRepeat = ({ facts = [] }) => facts.some(({ code }) => code === "same_turn");
    const candidates = (this.hint?.candidates ?? []).filter(
      (each, place) => place === 0 || !isRepeat(each),
    );
    const entry = (candidate, place) => this.#entry(candidate, place, scene, verb);
    return panel(
      "Hint",
      { class: { advice: true }, "aria-busy": this.isThinking },
      controls,
      this.refusal && h("p.caution", { role: "alert" }, this.refusal),
      candidates.length > 0 && h("ol.candidates", {}, candidates.slice(0, SHOWN).map(entry)),
    );
  }

  /** @returns {any} */
  #controls() {
    const onclick = () => {
      if (this.isThinking || !this.request) return;
      this.ask();
      this.onChange();
    };
    const onchange = ({ target }) => {
      prefer({ alwaysHint: target.checked });
      if (target.checked && !this.hint) onclick();
    };
    const label = this.isThinking ? "Thinking…" : "Get a hint";
    const button = { key: "hint", onclick, "aria-keyshortcuts": "H", disabled: !this.request };
    return [
      h(
        ".row",
        {},
        !this.hint && h("button.primary", button, label),
        checkbox("Every turn", { key: "always", checked: preferences().alwaysHint, onchange }),
      ),
      this.hint && !this.hint.candidates && h("p", {}, "The best moves follow on your turn."),
    ];
  }

  /** @param {Candidate} candidate */
  #entry(candidate, place, { play, lines }, verb) {
    const { move, rank, reason, facts, successChance, plan, comparison } = candidate;
    const button = {
      key: `candidate ${place}`,
      onclick: () => play(move, true),
      "aria-label": `${verb}: ${move.label}`,
      "aria-keyshortcuts": place === 0 ? "P" : null,
      class: { primary: place === 0 },
    };
    const isOpen = place === 0 || place === this.#opened;
    const onclick = () => {
      this.#opened = isOpen ? 0 : place;
      this.onChange();
    };
    const why = { key: `why ${place}`, "aria-expanded": isOpen, onclick };
    return h(
      "li",
      {},
      h(
        "header",
        {},
        h("h3", {}, plan?.summary || (this.game.mention?.(move.label) ?? move.label)),
        h("button", button, verb),
      ),
      h(
        "p.figures",
        {},
        winMeter(candidate),
        successChance != null && h("span", {}, h("b", {}, percent(+successChance)), " to get it"),
        plan ? place > 0 && comparison && gapIn(comparison) : scoreIn(candidate, this.game),
        place > 0 && rank === 1 && !comparison && h("span.tag", {}, "as good"),
        place > 0 && (reason || plan) && h("button.link", why, "Why?"),
      ),
      isOpen && [
        reason && inLines(this.game, facts?.map(({ text }) => text) ?? [reason]),
        cited(candidate, lines),
        plan && planSteps(plan),
        place === 0 && sourcesOf(candidate),
      ],
    );
  }
}

/** @param {Candidate} candidate */
function winMeter({ winChance, rough }) {
  if (winChance == null || rough) return null;
  const chance = Math.min(Math.max(+winChance, 0.001), 0.999); // playouts prove nothing
  const meter = h("span.meter", { "--share": winChance });
  return h("span", {}, meter, h("b", {}, percent(chance)), " to win");
}

function gapIn(/** @type {import("./types.js").wire.ComparisonJson} */ { points }) {
  return h("span", {}, +points > -0.05 ? "level on points" : h("b", {}, tenths(+points)));
}

/** The score to expect, which still tells moves apart when the game is as good as lost. */
function scoreIn(
  /** @type {Candidate} */ { expectedScore },
  /** @type {import("./types.js").Game} */ game,
) {
  if (expectedScore == null) return null;
  const isPenalty = game.tally === "penalties";
  const [figure, unit] = tenths(isPenalty ? -expectedScore : +expectedScore, game.unit).split(" ");
  return h("span", {}, h("b", {}, figure), ` ${unit}`, isPenalty && " against");
}

/** A reason with a line for each sentence, and for each part of a sum. */
export function inLines(
  /** @type {import("./types.js").Game} */ game,
  /** @type {string[]} */ sentences,
) {
  const parts = (text) => text.split(/(?<=[:,]) (?=(?:against )?[-+]\d+\.\d for )/);
  const line = (text, place) => [
    h("span", { class: { term: place > 0 } }, game.mention?.(text) ?? text),
    " ",
  ];
  return h(
    "p.reason",
    {},
    sentences.map((text) => parts(text).map(line)),
  );
}

/** The events that the reason cites, so that nobody has to look for them. */
function cited(/** @type {Candidate} */ { facts = [] }, lines) {
  const numbers = new Set(facts.map(({ args }) => Number(args?.event)));
  const quotes = [...numbers]
    .sort((a, b) => a - b)
    .map((number) => [number, lines.find((line) => line.numbers?.includes(number))])
    .filter(([, line]) => line)
    .map(([number, line]) =>
      h("li", {}, h("small.index", {}, number), h("span", {}, line.quote())),
    );
  return quotes.length > 0 && h("ul.cited", { "aria-label": "Events cited" }, quotes);
}

export function planSteps(
  /** @type {import("./types.js").wire.PlanJson} */ { moves = [], then = [] },
) {
  const likely = then.map((label) => h("li.likely", {}, `Probably: ${label}`));
  return h(
    "ol.plan",
    {},
    moves.map(({ label }) => h("li", {}, label)),
    likely,
  );
}

/** @param {Candidate} candidate */
function sourcesOf({ expectedScore, expectedScoreBySource }) {
  if (!expectedScoreBySource) return null;
  const parts = Object.entries(expectedScoreBySource)
    .sort(([, a], [, b]) => +b - +a)
    .map(([source, points]) => `${capitalized(source)} ${Math.round(+points)}`);
  return h("p.reason", {}, `Expect about ${Math.round(+expectedScore)}: ${parts.join(" · ")}`);
}
