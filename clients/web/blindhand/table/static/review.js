// Grades the person's moves after a game, one at a time, so that verdicts show as they come.

import { h, panel } from "./dom.js";
import { showError } from "./trouble.js";
import { counted, percent, withNames, YOU } from "./words.js";

const GRADES = {
  GRADE_BEST: "best",
  GRADE_UNSPECIFIED: "close",
  GRADE_INACCURACY: "inaccuracy",
  GRADE_MISTAKE: "mistake",
  GRADE_BLUNDER: "blunder",
};
const ERRORS = ["inaccuracy", "mistake", "blunder"];

export class Review {
  /** @type {import("./types.js").Verdict[]} */
  verdicts = [];
  /** @type {import("./types.js").Verdict | null} The one whose position is on the table. */
  shown = null;
  hasBegun = false;

  /**
   * @param {import("./types.js").Api} api
   * @param {import("./match.js").Match} match
   * @param {() => void} onChange
   */
  constructor(api, match, onChange) {
    this.api = api;
    this.match = match;
    this.onChange = onChange;
  }

  async run() {
    this.hasBegun = true;
    this.onChange();
    for await (const { view, move, index } of this.match.decisions()) {
      const number = this.verdicts.length + 1;
      const request = { state: view, move: { notation: move.notation }, seed: index };
      const [verdict] = (await this.api.review(request)).moves;
      const word = GRADES[verdict.grade] ?? GRADES.GRADE_UNSPECIFIED;
      this.verdicts.push({ ...verdict, index, number, view, word });
      this.onChange();
    }
  }

  show(verdict) {
    this.shown = verdict;
    this.onChange();
  }

  caption(names) {
    return `Your move ${this.shown.number}: ${withNames(this.shown.played.move.label, names)}`;
  }

  backButton() {
    return h("button", { key: "end", onclick: () => this.show(null) }, "Back to the end");
  }

  panel(names) {
    const about = "Each move is judged by what you knew then. Luck is not blamed.";
    if (!this.hasBegun) {
      const begin = { key: "review", onclick: () => this.run().catch(showError) };
      return panel("Review", {}, h("p", {}, about), h("button.primary", begin, "Review my moves"));
    }
    const total = this.match.saved.played.filter(({ seat }) => seat === YOU).length;
    const done = this.verdicts.length;
    const worstFirst = this.verdicts
      .filter(({ word }) => ERRORS.includes(word))
      .sort((a, b) => +b.loss - +a.loss);
    const listed = this.shown && !worstFirst.includes(this.shown) ? [this.shown] : [];
    return panel(
      "Review",
      { "aria-busy": done < total },
      done < total && h("progress", { max: total, value: done, "aria-label": "Moves reviewed" }),
      h("p", {}, done < total ? `${done} of ${counted(total, "move")}…` : this.summary()),
      h(
        ".verdict-strip",
        {},
        this.verdicts.map((verdict) => this.mark(verdict)),
      ),
      h(
        "ol.verdicts",
        { key: "verdicts" },
        [...listed, ...worstFirst].map((verdict) => this.entry(verdict, names)),
      ),
    );
  }

  summary() {
    const tally = Object.values(GRADES)
      .map((word) => [word, this.verdicts.filter((verdict) => verdict.word === word).length])
      .filter(([, count]) => count)
      .map(([word, count]) => `${word} ${count}`);
    const moves = counted(this.verdicts.length, "move");
    return `${moves}: ${tally.join(", ")}. Pick one to see the table as it was.`;
  }

  mark(verdict) {
    const { number, word } = verdict;
    const label = `Move ${number}: ${word}`;
    return h(`button.choice.grade.${word}`, {
      key: `mark ${number}`,
      title: label,
      "aria-label": label,
      "aria-pressed": verdict === this.shown,
      onclick: () => this.show(verdict),
    });
  }

  /** @param {import("./types.js").Verdict} verdict */
  entry(verdict, names) {
    const { number, word, played, better, loss } = verdict;
    const isError = ERRORS.includes(word);
    const open = { key: `verdict ${number}`, onclick: () => this.show(verdict) };
    return h(
      "li",
      { class: { shown: verdict === this.shown } },
      h("span", { class: { tag: true, grade: true, [word]: true } }, word),
      isError && ` cost ${percent(+loss)} of a win`,
      h("button.link", open, `${number}. ${withNames(played.move.label, names)}`),
      isError && h("p", {}, h("b", {}, "Better: "), withNames(better.move.label, names)),
      h("p.reason", {}, withNames((isError ? better : played).reason ?? "", names)),
    );
  }
}
