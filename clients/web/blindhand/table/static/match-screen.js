// Runs a game against bots: their turns, the person's moves, hints, and the review at the end.

import { Advice } from "./advice.js";
import { pause } from "./api.js";
import { download, h, redraw, select } from "./dom.js";
import { helpButton, titleWith } from "./help.js";
import { inForce, withDefaults } from "./house-rules.js";
import { deal, inner, Match, recordOf } from "./match.js";
import { requestButton } from "./request.js";
import { outcome, resultList, tallied } from "./result.js";
import { Review } from "./review.js";
import { scoreSheet, seriesOf } from "./series.js";
import { prefer, preferences } from "./storage.js";
import { componentsNamed, Table } from "./table.js";
import { showError } from "./trouble.js";
import { capitalized, LEVELS, YOU } from "./words.js";

/** The least time that a bot's turn takes, so that a person can follow it. */
const PACE_MS = { relaxed: 2600, steady: 1400, brisk: 500, instant: 0 };
/** Hints and the review share a seed, so that the review agrees with a hint that was followed. */
const SEED = 1;
/** This tab keeps which hint is open, so that a reload asks for it again. */
const OPEN_HINT = "blindhand.hint";

/** @type {import("./types.js").Show} */
export async function showMatch(screen, game, info, saved) {
  const match = new Match(screen, game, saved);
  const { names } = match;
  const { terms } = match.saved;
  const components = componentsNamed(info, terms.cards);
  const houseRules = inForce(info, terms.rules, terms.players);
  const level = { text: `${new Map(LEVELS).get(terms.level)} bots` };
  const hand = terms.isMatch && {
    text: `Hand ${match.saved.earlierHands.length + 1} of a match to ${game.matchTo}`,
  };
  const table = new Table(screen, game, draw);
  const advice = new Advice(screen, game, draw);
  let review = new Review(screen, match, SEED, draw);
  let beforeOwnMove = null;
  let isBusy = true;
  let hasOpened = false;
  /** The person has asked to end the game, which happens once the move in hand is done. */
  let isEnding = false;
  const position = () => JSON.stringify(match.view);

  function draw() {
    const { opening, played, isHeld } = match.saved;
    const view = review.shown?.view ?? match.view;
    const scene = {
      view: inner(view),
      earlier: inner(review.shown?.view ?? beforeOwnMove ?? view),
      components,
      names,
      toMove: review.shown ? YOU : match.isOver ? undefined : match.saved.toMove,
      opening,
      played: isHeld ? withoutTheTablesEvents(played) : played.slice(0, review.shown?.index),
      moves: match.moves,
      closed: match.closed,
      hint: advice.hint,
      play: (move, isHinted) => act(() => play(move, isHinted)),
      undo: match.saved.undo.length > 0 && undoButton(),
    };
    const shown = { ...scene, lines: game.story(scene) };
    const series = seriesOf(game, match.saved);
    const sheet = series?.hands.length > 0 && scoreSheet(series, names);
    table.draw(shown, prompt(scene), [match.isOver ? review.panel() : advice.panel(shown), sheet]);
    endButton.hidden = match.saved.over;
    const open = advice.isWanted && { at: position(), following: advice.request.following };
    if (hasOpened) sessionStorage.setItem(OPEN_HINT, JSON.stringify(open));
  }

  /** @returns {import("./types.js").Prompt | false} */
  function prompt({ undo }) {
    const { toMove, isHeld } = match.saved;
    if (review.isOnTheTable) return review.prompt();
    if (match.isOver) return { ...ending(), isTall: true };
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

  function ending() {
    const { scores, winners, played, isEndedEarly } = match.saved;
    const saveRecord = () => download(`${game.id}-record.json`, recordOf(match.saved));
    const record = h("button", { key: "record", onclick: saveRecord }, "Save the record");
    const series = seriesOf(game, match.saved);
    const dealing = (label, hands = []) => {
      const again = async () => {
        screen.save(await deal(screen.api, game, terms, undefined, hands));
        screen.open(`play/${game.id}`);
      };
      return h("button.primary", { key: "again", onclick: () => again().catch(showError) }, label);
    };
    if (isEndedEarly) {
      const playOn = async () => {
        await match.endEarly(false);
        review = new Review(screen, match, SEED, draw);
      };
      const back = h("button", { key: "on", onclick: () => act(playOn) }, "Play on");
      return {
        text: "You ended the game early.",
        actions: [dealing(series ? "Deal again" : "Play again", series?.hands), back, record],
      };
    }
    const told = (wanted) => played.at(-1)?.events?.find(({ code }) => code === wanted)?.text;
    const cause = told("stopped");
    const points = scores.map((score) => tallied(game, score));
    const next =
      series?.isOver === false ? dealing("Next hand", series.hands) : dealing("Play again");
    const text = series?.isOver
      ? outcome(series.leaders, names, "the match", game.teams)
      : (winners.length === 0 && told("game_over")) ||
        outcome(winners, names, series ? "the hand" : "", game.teams);
    const actions = [resultList(scores, winners, names, points), next, record];
    return { text: [cause && `${cause} `, text], actions };
  }

  async function play(move, isHinted) {
    const plan = advice.hint?.candidates?.find(
      (each) => each.move.notation === move.notation,
    )?.plan;
    if (match.saved.played.at(-1)?.endsTurn !== false) beforeOwnMove = match.view;
    await match.play(move, !isHinted);
    const goesOn = !match.saved.played.at(-1).endsTurn && plan;
    return { wantsHint: Boolean(goesOn), following: goesOn ? plan.moves.slice(1) : [] };
  }

  /** Does one thing for the person, and then lets the bots play. */
  async function act(deed) {
    if (isBusy) return;
    isBusy = true;
    try {
      show(await deed());
      while (match.botIsToMove && !isEnding) {
        const share = game.paceAfter?.(match.saved.played.at(-1)) ?? 1;
        const pace = pause(PACE_MS[preferences().pace] * share, screen.signal);
        await match.play((await Promise.all([match.botsMove(), pace]))[0]);
        while (game.beforeNextTurn && match.botIsToMove && !match.saved.played.at(-1).endsTurn) {
          await match.play(await match.botsMove());
        }
        // A hint that was asked for off turn is kept up until the person's turn comes.
        show({ wantsHint: advice.isWanted });
      }
      if (isEnding) await match.endEarly(true).then(() => show());
      isBusy = isEnding = false;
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

  const endEarly = () => {
    isEnding = true;
    act(async () => {});
  };
  const endButton = h("button", { onclick: endEarly }, "End game");
  const paces = Object.keys(PACE_MS).map((pace) => [pace, capitalized(pace)]);
  const onchange = ({ target }) => prefer({ pace: target.value });
  const keys = [["H", "ask for a hint"], ...(game.keys ?? [])];
  redraw(
    screen.tools,
    titleWith(info.name, [level, ...(hand ? [hand] : []), ...houseRules]),
    select("Pace", paces, preferences().pace, { onchange }),
    helpButton(
      `How to play ${info.name}`,
      game.howToPlay(info, withDefaults(info, terms.rules, terms.players)),
      houseRules,
      keys,
    ),
    endButton,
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
  const { at, following } = JSON.parse(sessionStorage.getItem(OPEN_HINT)) || {};
  hasOpened = true;
  await act(async () => (at === position() ? { wantsHint: true, following } : {}));
  await review.resume();
}

/** While a turn is held, what its end turned up is not yet told. */
function withoutTheTablesEvents(played) {
  const last = played.at(-1);
  return played.with(-1, { ...last, events: last.events.filter(({ seat }) => seat === YOU) });
}
