// Runs a game against bots: their turns, the person's moves, hints, and the review at the end.

import { Advice } from "./advice.js";
import { pause } from "./api.js";
import { download, h, redraw, select } from "./dom.js";
import { helpButton, titleWith } from "./help.js";
import { inForce } from "./house-rules.js";
import { deal, inner, Match } from "./match.js";
import { requestButton } from "./request.js";
import { outcome, resultList } from "./result.js";
import { Review } from "./review.js";
import { prefer, preferences } from "./storage.js";
import { componentsNamed, Table } from "./table.js";
import { showError } from "./trouble.js";
import { capitalized, LEVELS, YOU } from "./words.js";

/** The least time that a bot's turn takes, so that a person can follow it. */
const PACE_MS = { relaxed: 2600, steady: 1400, brisk: 500, instant: 0 };
/** Hints and the review share a seed, so that the review agrees with a hint that was followed. */
const SEED = 1;

/** @type {import("./types.js").Show} */
export async function showMatch(screen, game, info, saved) {
  const match = new Match(screen, game, saved);
  const { names } = match;
  const { terms } = match.saved;
  const components = componentsNamed(info, terms.cards);
  const houseRules = inForce(info, terms.rules, terms.players);
  const level = { text: `${new Map(LEVELS).get(terms.level)} bots` };
  const table = new Table(screen, game, draw);
  const advice = new Advice(screen, draw);
  const review = new Review(screen, match, SEED, draw);
  let beforeOwnMove = null;
  let isBusy = true;

  function draw() {
    const { over, opening, played, isHeld } = match.saved;
    const view = review.shown?.view ?? match.view;
    const scene = {
      view: inner(view),
      earlier: inner(review.shown?.view ?? beforeOwnMove ?? view),
      components,
      names,
      opening,
      played: isHeld ? withoutTheTablesEvents(played) : played.slice(0, review.shown?.index),
      moves: match.moves,
      closed: match.closed,
      hint: advice.hint,
      play: (move, isHinted) => act(() => play(move, isHinted)),
      undo: match.saved.undo.length > 0 && undoButton(),
    };
    const shown = { ...scene, lines: game.story(scene) };
    table.draw(shown, prompt(scene), over ? review.panel() : advice.panel(shown));
  }

  /** @returns {import("./types.js").Prompt | false} */
  function prompt({ undo }) {
    const { over, toMove, scores, winners, isHeld } = match.saved;
    if (review.shown) return review.prompt();
    if (over) {
      const actions = [resultList(scores, winners, names), endActions()];
      return { text: outcome(winners, names), actions, isTall: true };
    }
    if (isHeld) {
      const end = {
        key: "end",
        "aria-keyshortcuts": "E",
        onclick: () => act(() => match.release()),
      };
      return {
        text: "Your turn is done.",
        actions: [h("button.choice.primary", end, "End turn"), undo],
      };
    }
    if (match.moves.length > 0) return false;
    return { text: toMove === YOU ? "One moment…" : `${names[toMove]} is playing…`, waiting: true };
  }

  function undoButton() {
    const onclick = () => act(() => match.undo());
    return h("button.quiet.undo", { key: "undo", "aria-keyshortcuts": "U", onclick }, "Undo");
  }

  function endActions() {
    const record = () => download(`${game.id}-record.json`, match.record);
    const again = async () => {
      screen.save(await deal(screen.api, game, terms));
      screen.open(`play/${game.id}`);
    };
    return [
      h("button.primary", { key: "again", onclick: () => again().catch(showError) }, "Play again"),
      h("button", { key: "record", onclick: record }, "Save the record"),
    ];
  }

  async function play(move, isHinted) {
    const plan = advice.hint?.candidates?.find(
      (each) => each.move.notation === move.notation,
    )?.plan;
    if (match.saved.played.at(-1)?.endsTurn !== false) beforeOwnMove = match.view;
    await match.play(move, !isHinted && !game.isFinal?.(move));
    const goesOn = !match.saved.played.at(-1).endsTurn && plan;
    return { wantsHint: Boolean(goesOn), following: goesOn ? plan.moves.slice(1) : [] };
  }

  /** Does one thing for the person, and then lets the bots play. */
  async function act(deed) {
    if (isBusy) return;
    isBusy = true;
    try {
      show(await deed());
      while (match.botIsToMove) {
        const pace = pause(PACE_MS[preferences().pace], screen.signal);
        await match.play((await Promise.all([match.botsMove(), pace]))[0]);
        while (game.beforeNextTurn && match.botIsToMove && !match.saved.played.at(-1).endsTurn) {
          await match.play(await match.botsMove());
        }
        // A hint that was asked for off turn is kept up until the person's turn comes.
        show({ wantsHint: advice.isWanted });
      }
      isBusy = false;
    } catch (error) {
      showError(error);
    }
  }

  function show({ wantsHint = false, following = [] } = {}) {
    const { over, isHeld } = match.saved;
    const plan = following.length > 0 && {
      following: following.map(({ notation }) => ({ notation })),
    };
    const request = { state: match.view, seat: YOU, seed: SEED, seatNames: names, ...plan };
    const always = match.moves.length > 0 && preferences().alwaysHint;
    advice.turnTo(over || isHeld ? null : request, wantsHint || always);
    table.moveOn();
  }

  const paces = Object.keys(PACE_MS).map((pace) => [pace, capitalized(pace)]);
  const onchange = ({ target }) => prefer({ pace: target.value });
  const keys = [["H", "ask for a hint"], ...(game.keys ?? [])];
  redraw(
    screen.tools,
    titleWith(info.name, [level, ...houseRules]),
    select("Pace", paces, preferences().pace, { onchange }),
    helpButton(`How to play ${info.name}`, game.howToPlay(info), houseRules, keys),
    requestButton({
      get request() {
        return review.request ?? advice.request;
      },
      get hint() {
        return advice.hint;
      },
    }),
  );
  if (match.view) draw(); // as it was left, in case the server is away
  await match.open();
  isBusy = false;
  await act(async () => {});
  await review.resume();
}

/** While a turn is held, what its end turned up is not yet told. */
function withoutTheTablesEvents(played) {
  const last = played.at(-1);
  return played.with(-1, { ...last, events: last.events.filter(({ seat }) => seat === YOU) });
}
