// Grades the person's play after a game, showing each verdict as it comes.

import { inLines, planSteps } from "./advice.js";
import { h, panel } from "./dom.js";
import { recordOf } from "./match.js";
import { showError } from "./trouble.js";
import { counted, percent, tenths, YOU } from "./words.js";

/** @typedef {import("./types.js").Verdict} Verdict */

const GRADES = {
  GRADE_BEST: "best",
  GRADE_UNSPECIFIED: "close",
  GRADE_INACCURACY: "inaccuracy",
  GRADE_MISTAKE: "mistake",
  GRADE_BLUNDER: "blunder",
};
const ERRORS = ["inaccuracy", "mistake", "blunder"];

/** So many moves that are no errors are listed too, if they cost at least so many points. */
const [MOST_CLOSE, LEAST_COST] = [3, 0.5];

export class Review {
  /** @type {(Verdict & {view: import("./types.js").GameState}) | null} It is on the table. */
  shown = null;
  /** @type {{done: number, total: number} | null} */
  #progress = null;
  /** @type {{verdict: Verdict, call: AbortController} | null} Its table is being worked out. */
  #awaited = null;

  /**
   * @param {import("./types.js").Screen} screen
   * @param {import("./match.js").Match} match
   * @param {number} seed
   * @param {() => void} onChange
   */
  constructor({ api }, match, seed, onChange) {
    this.api = api;
    this.match = match;
    this.seed = seed;
    this.onChange = onChange;
    /** @type {Verdict[]} */
    this.verdicts = match.saved.review?.verdicts ?? [];
  }

  /** The request for a hint at the position that is shown. */
  get request() {
    const { shown, seed, match } = this;
    return shown && { state: shown.view, seat: YOU, seed, seatNames: match.names };
  }

  /** Begins again one that a reload cut short. */
  async resume() {
    const { review } = this.match.saved;
    if (review && !review.verdicts) await this.#run();
  }

  async #run() {
    const { match, seed } = this;
    const total = match.saved.played.filter(({ seat }) => seat === YOU).length;
    this.#progress = { done: 0, total };
    this.onChange();
    if (!match.saved.review) match.update({ review: {} });
    const request = { record: recordOf(match.saved), seed, seatNames: match.names };
    const own = [...match.saved.played.keys()].filter((at) => match.saved.played[at].seat === YOU);
    for await (const answer of this.api.streamReview(request)) {
      if (!match.saved.review) return; // play has gone on
      // The answers start again from the first if the server was away.
      const fresh = verdictsIn(answer, own);
      const earlier = this.verdicts.filter(({ index }) => !(index >= fresh[0]?.index));
      this.verdicts = [...earlier, ...fresh];
      const done = own.indexOf(answer.moves?.at(-1).index) + 1;
      this.#progress = answer.final ? null : { done, total };
      if (answer.final) match.update({ review: { verdicts: this.verdicts } });
      this.onChange();
    }
  }

  async #show(/** @type {Verdict | null} */ verdict) {
    this.#awaited?.call.abort();
    const call = new AbortController();
    this.#awaited = verdict && { verdict, call };
    this.onChange();
    const view = verdict && (await this.match.viewBefore(verdict.index, call.signal));
    if (call.signal.aborted) return; // a later pick counts
    this.#awaited = null;
    this.shown = verdict && { ...verdict, view };
    this.onChange();
  }

  /** Whether the prompt is the review's. */
  get isOnTheTable() {
    return Boolean(this.shown ?? this.#awaited);
  }

  /** @returns {import("./types.js").Prompt} */
  prompt() {
    if (this.#awaited) {
      return { text: `${this.#awaited.verdict.name}: setting the table…`, waiting: true };
    }
    const back = h("button", { key: "end", onclick: () => this.#show(null) }, "Back to the end");
    return { text: `${this.shown.name}: ${this.shown.played}`, actions: back, isTall: true };
  }

  panel() {
    const progress = this.#progress;
    if (!progress && !this.match.saved.review?.verdicts) {
      const about = "Each move is judged by what you knew then. Luck is not blamed.";
      const begin = { key: "review", onclick: () => this.#run().catch(showError) };
      return panel("Review", {}, h("p", {}, about), h("button.primary", begin, "Review my moves"));
    }
    const worstFirst = this.verdicts
      .filter(({ word }) => ERRORS.includes(word))
      .sort((a, b) => (b.points ?? b.loss) - (a.points ?? a.loss));
    // In a hand that is as good as lost or won, only the points tell the moves apart.
    const costly = this.verdicts
      .filter(({ word, better, points }) => word === "close" && better && points >= LEAST_COST)
      .sort((a, b) => b.points - a.points);
    const listed = [...worstFirst, ...costly.slice(0, MOST_CLOSE)];
    const picked = this.verdicts.filter((each) => this.#isShown(each) && !listed.includes(each));
    return panel(
      "Review",
      { "aria-busy": progress !== null },
      progress
        ? h("progress", {
            max: progress.total,
            value: progress.done,
            "aria-label": "Moves reviewed",
          })
        : h("p", {}, this.#summary()),
      h(
        ".verdict-strip",
        {},
        this.verdicts.map((verdict) => this.#mark(verdict)),
      ),
      h("p.reason", {}, '"Close" is not the bot\'s choice, but too near it to call an error.'),
      h(
        "ol.verdicts",
        { key: "verdicts" },
        [...picked, ...listed].map((each) => this.#entry(each)),
      ),
    );
  }

  #isShown(/** @type {Verdict} */ verdict) {
    return verdict.index === (this.#awaited?.verdict ?? this.shown)?.index;
  }

  #summary() {
    const tally = Object.values(GRADES)
      .map((word) => [word, this.verdicts.filter((verdict) => verdict.word === word).length])
      .filter(([, count]) => count)
      .map(([word, count]) => `${word} ${count}`);
    const noun = this.match.game.beforeNextTurn ? "turn" : "move";
    return `${counted(this.verdicts.length, noun)}: ${tally.join(", ")}. Pick one to see the table as it was.`;
  }

  #mark(/** @type {Verdict} */ verdict) {
    const { index, name, word } = verdict;
    const attributes = {
      key: `mark ${index}`,
      "aria-label": `${name}: ${word}`,
      "aria-pressed": this.#isShown(verdict),
      onclick: () => this.#show(verdict).catch(showError),
    };
    return h(`button.choice.grade.${word}`, attributes, name.match(/\d+/)?.[0] ?? "•");
  }

  #entry(/** @type {Verdict} */ verdict) {
    const { index, name, word, played, better, plan, reason, loss, points } = verdict;
    const open = { key: `verdict ${index}`, onclick: () => this.#show(verdict).catch(showError) };
    const costs = [
      points >= 0.05 && `about ${tenths(points, this.match.game.unit)}`,
      loss >= 0.005 && `${percent(loss)} of a win`,
    ].filter(Boolean);
    const mention = (text) => this.match.game.mention?.(text) ?? text;
    const isError = ERRORS.includes(word);
    return h(
      "li",
      { class: { shown: this.#isShown(verdict) } },
      h(`span.tag.grade.${word}`, {}, word),
      word !== "best" && costs.length > 0 && ` cost ${costs.join(" and ")}`,
      h("button.link", open, `${name}: `, mention(played)),
      better &&
        h("p", {}, h("b", {}, isError ? "Better: " : "The bot's choice: "), mention(better)),
      inLines(this.match.game, [reason ?? ""]),
      plan && this.#isShown(verdict) && planSteps(plan),
    );
  }
}

/** @returns {Verdict[]} By turn in games that have long turns, and else by move. */
function verdictsIn(/** @type {import("./types.js").wire.ReviewResponseJson} */ answer, own) {
  const { moves = [], turns = [] } = answer;
  const wordFor = (grade) => GRADES[grade] ?? GRADES.GRADE_UNSPECIFIED;
  if (moves.some(({ turn }) => turn)) {
    return turns.map(({ name, firstIndex, played, better, reason, loss, pointsLost, grade }) => ({
      index: firstIndex,
      name,
      word: wordFor(grade),
      played: played.summary,
      better: better?.summary,
      plan: better,
      reason,
      loss: Number(loss),
      points: Number(pointsLost),
    }));
  }
  return moves.map(({ index, event, played, better, loss, pointsLost, grade }) => ({
    index,
    name: event === undefined ? `Move ${own.indexOf(index) + 1}` : `Event ${event}`,
    word: wordFor(grade),
    played: played.move.label,
    better: better?.move.label,
    reason: (better ?? played).reason,
    loss: Number(loss),
    points: Number(pointsLost),
  }));
}
