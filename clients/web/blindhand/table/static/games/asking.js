// What games of asking for cards share: the seats, the deck, and choosing whom to ask.

import { h } from "../dom.js";
import { counted, percent, YOU } from "../words.js";

/**
 * The rivals from the person's left, and the deck.
 * @param {import("../types.js").Scene} scene
 * @param {string} noun What the game calls the cards that are laid together.
 * @param {(laid: string[]) => any} drawLaid
 * @param {(event: any) => any} drawAsk A few words on one ask.
 */
export function rivals({ view, names }, noun, drawLaid, drawAsk) {
  const turns = turnsIn(view.log ?? []);
  const seats = view.players.map(({ handSize, laid = [] }, seat) => {
    const turn = turns.findLast(([ask]) => ask.seat === seat);
    return h(
      "section.seat",
      { "aria-label": names[seat], class: { active: view.toMove === seat } },
      seatHeader(names[seat], handSize, counted(laid.length, noun), view.isGuessed),
      backs(handSize),
      h(".laid", {}, drawLaid(laid)),
      turn &&
        h(
          "ol.speech",
          { "aria-label": "Last turn", class: { latest: turn === turns.at(-1) } },
          turn.map((ask) => h("li", {}, drawAsk(ask))),
        ),
    );
  });
  const deck = h(
    "section.deck",
    { "aria-label": "Deck", class: { empty: !view.deckSize } },
    h("span.pile", {}, view.deckSize),
    view.isGuessed && view.deckSize > 0 ? "or so in the deck" : "in the deck",
  );
  return h(".rivals", {}, h(".seats", {}, seats.slice(1)), deck);
}

/** The asks of each turn. */
function turnsIn(log) {
  const turns = [];
  for (const { ask } of log.filter((event) => event.ask)) {
    if (turns.at(-1)?.[0].seat === ask.seat) turns.at(-1).push(ask);
    else turns.push([ask]);
  }
  return turns;
}

/** The person's own place. */
export function ownSeat({ view, names }, noun, laidSets, hand) {
  const { handSize, laid = [] } = view.players[YOU];
  return h(
    "section.seat.own",
    { "aria-label": "Your hand", class: { active: view.toMove === YOU } },
    seatHeader(names[YOU], handSize, counted(laid.length, noun)),
    h(".laid", {}, laidSets),
    h(".hand", {}, hand),
  );
}

function seatHeader(name, handSize, score, isGuessed = false) {
  return h(
    "header",
    {},
    h("h2", {}, name),
    h("span", {}, isGuessed && "about ", counted(handSize, "card")),
    h("b.score", {}, score),
  );
}

function backs(count) {
  const cards = Array.from({ length: count }, () => h("i"));
  return h(".backs", { "aria-hidden": true }, cards);
}

/**
 * What makes a card or rank a button. With several players to ask, a click only picks it.
 * @param {import("../types.js").Scene} scene
 * @param {string} wanted
 * @param {import("../types.js").Move[]} asks The legal asks for it.
 */
export function askButton({ hint, picked, pick, play }, wanted, asks) {
  const best = hint?.candidates?.[0].move.notation;
  return {
    key: `ask ${wanted}`,
    onclick: () => (asks.length === 1 ? play(asks[0]) : pick(wanted)),
    "aria-pressed": asks.length > 1 ? picked === wanted : null,
    class: { choice: true, hinted: asks.some(({ notation }) => notation === best) },
  };
}

/** The best chance of success among some asks, once there is a hint. */
export function chanceBadge({ hint }, asks) {
  const chances = (hint?.candidates ?? [])
    .filter(({ move }) => asks.some(({ notation }) => notation === move.notation))
    .map(({ successChance }) => Number(successChance));
  return chances.length > 0 && h("small.chance", { "data-badge": percent(Math.max(...chances)) });
}

/** @returns {import("../types.js").Prompt} */
export function whomToAsk(scene, what, asks, targetOf) {
  const button = (move) =>
    h(
      "button",
      askButton(scene, move.notation, [move]),
      scene.names[targetOf(move)],
      chanceBadge(scene, [move]),
    );
  const back = h("button.quiet", { key: "back", onclick: () => scene.pick(null) }, "Back");
  return { text: ["Ask whom for ", what, "?"], actions: [asks.map(button), back] };
}

/** An event in the server's words. `mark` shows at a glance what it was about. */
export function eventLine(
  /** @type {import("../types.js").wire.EventJson} */ { text, code },
  mark,
) {
  return [mark, " ", h("span", { "data-code": code }, text)];
}

/** A player's name as the object of a sentence. */
export const whom = (names, seat) => (seat === YOU ? "you" : names[seat]);

/** Marks what has come into the hand since the person last moved. */
export const newMark = () => h("small.new", { "data-badge": "new" });

export const answer = (isHit, text) => h("b.answer", { class: { hit: isHit } }, text);
