// Asks for hints, and shows the best moves with their reasons.

import { checkbox, h, panel } from "./dom.js";
import { prefer, preferences } from "./storage.js";
import { capitalized, percent, withNames } from "./words.js";

const SHOWN = 3;

export class Advice {
  /** @type {import("./types.js").Hint | null} */
  hint = null;
  request = null;
  isThinking = false;
  refusal = "";

  /** @param {import("./types.js").Screen} screen */
  constructor({ api, signal }, /** @type {() => void} */ onChange) {
    this.api = api;
    this.signal = signal;
    this.onChange = onChange;
  }

  /** Forgets the last position's hint. `request` is null if there is nothing to advise on. */
  turnTo(request, /** @type {boolean} */ askAtOnce) {
    Object.assign(this, { request, hint: null, isThinking: false, refusal: "" });
    if (request && askAtOnce) this.ask();
  }

  async ask() {
    const { request } = this;
    this.isThinking = true;
    const answer = await this.api.hint(request).then(
      (hint) => ({ hint }),
      (error) => ({ refusal: error.message }),
    );
    if (request !== this.request || this.signal.aborted) return; // play has gone on meanwhile
    Object.assign(this, { isThinking: false, ...answer });
    this.onChange();
  }

  /** @param {Pick<import("./types.js").Scene, "names" | "play">} scene */
  panel(scene, controls = this.controls()) {
    const candidates = this.hint?.candidates ?? [];
    const cautions = [this.refusal, ...(this.hint?.warnings ?? [])].filter(Boolean);
    return panel(
      "Hint",
      { class: { advice: true }, "aria-busy": this.isThinking },
      controls,
      cautions.map((text) => h("p.caution", { role: "alert" }, withNames(text, scene.names))),
      candidates.length > 0 &&
        h(
          "ol.candidates",
          {},
          candidates.slice(0, SHOWN).map((each, place) => entry(each, place, scene)),
        ),
    );
  }

  controls() {
    const onclick = () => {
      if (this.isThinking) return;
      this.ask();
      this.onChange();
    };
    const onchange = ({ target }) => {
      prefer({ alwaysHint: target.checked });
      if (target.checked && !this.hint) onclick();
    };
    const label = this.isThinking ? "Thinking…" : "Get a hint";
    return h(
      ".row",
      {},
      !this.hint && h("button.primary", { key: "hint", onclick, "aria-keyshortcuts": "H" }, label),
      checkbox("Every turn", { key: "always", checked: preferences().alwaysHint, onchange }),
    );
  }
}

/** @param {import("./types.js").Candidate} candidate */
function entry(candidate, place, { names, play }) {
  const { move, rank, reason, successChance } = candidate;
  const label = withNames(move.label, names);
  const button = {
    key: `candidate ${place}`,
    onclick: () => play(move),
    "aria-label": `Play: ${label}`,
    "aria-keyshortcuts": place === 0 ? "P" : null,
    class: { primary: place === 0 },
  };
  return h(
    "li",
    {},
    h("header", {}, h("h3", {}, label), h("button", button, "Play")),
    h(
      "p.figures",
      {},
      winMeter(candidate),
      successChance != null && h("span", {}, h("b", {}, percent(+successChance)), " to get it"),
      place > 0 && rank === 1 && h("span.tag", {}, "as good"),
    ),
    h("p.reason", {}, withNames(reason ?? "", names)),
    place === 0 && [planOf(candidate), sourcesOf(candidate)],
  );
}

/** @param {import("./types.js").Candidate} candidate */
function winMeter({ winChance, winChanceLow, winChanceHigh }) {
  if (winChance == null) return null;
  const title = `Between ${percent(+winChanceLow)} and ${percent(+winChanceHigh)}`;
  const meter = h("span.meter", { "--share": winChance });
  return h("span", { title }, meter, h("b", {}, percent(+winChance)), " to win");
}

/** @param {import("./types.js").Candidate} candidate */
function planOf({ plan }) {
  const steps = (plan?.moves ?? []).slice(1).map((move) => h("li", {}, move.label));
  if (steps.length === 0) return null;
  if (!plan.endsTurn) steps.push(h("li", {}, "See what turns up"));
  return h(".plan", {}, "Then:", h("ol", {}, steps));
}

/** @param {import("./types.js").Candidate} candidate */
function sourcesOf({ expectedScore, expectedScoreBySource }) {
  if (!expectedScoreBySource) return null;
  const parts = Object.entries(expectedScoreBySource)
    .sort(([, a], [, b]) => +b - +a)
    .map(([source, points]) => `${capitalized(source)} ${Math.round(+points)}`);
  return h("p.plan", {}, `Expect about ${Math.round(+expectedScore)}: ${parts.join(" · ")}`);
}
