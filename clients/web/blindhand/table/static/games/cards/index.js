// One table for every card game, drawn from what the game declares in ListGames.

import { h } from "../../dom.js";
import { capitalized, YOU } from "../../words.js";
import { Board } from "./board.js";
import { Deck } from "./deck.js";
import { handOf, pilesIn } from "./layout.js";
import { gatheringIn, story } from "./story.js";

/** As shares of the usual wait before a bot's move. */
const PACE = { afterATrick: 1.7, withinATurn: 0.4, usual: 0.65 };

/** @returns {import("../../types.js").Game} */
export function cardGame(/** @type {import("../../types.js").GameInfo} */ info) {
  const table = info.custom.cardTable;
  const deck = new Deck(table);
  return {
    id: info.id,
    usualPlayers: table.usualPlayers,
    tally: table.tally,
    matchTo: table.matchTo,
    teams: (table.teams ?? []).map(({ seats }) => seats),
    howToPlay: () => [
      ...(table.rules?.split("\n\n") ?? []),
      ...deck.cards
        .filter(({ caption }) => caption)
        .map(({ id, copies, caption }) => [
          deck.face(id, { isSmall: true }),
          ` ×${copies}. ${caption}`,
        ]),
      "Touch a card to play it. Where a move takes several cards or a choice, touch each in " +
        "turn. Press the count under a pile to look through it. A rival's card lies face up if " +
        "you know that it is there.",
    ],
    setup: (_cards, options) => ({ custom: { options } }),
    emblem: () =>
      h(
        ".hand-of-three",
        {},
        emblemCards(info, deck).map((id) => deck.face(id)),
      ),
    // A view that an earlier release saved has no zones, and the server's own soon replaces it.
    board: (scene) => scene.view.view.zones && new Board(scene, table, deck).draw(),
    prompt: (scene) => new Board(scene, table, deck).choosing.prompt(),
    story: (scene) => story(scene, deck),
    mention: (text) => deck.mention(text),

    paceAfter(step) {
      if (gatheringIn(step)) return PACE.afterATrick;
      return step?.endsTurn === false ? PACE.withinATurn : PACE.usual;
    },

    heatGroups() {
      const byGroup = Map.groupBy(deck.cards, ({ id }) => deck.valueOf(id, deck.category));
      return [...byGroup].map(([word, cards]) => ({
        name: capitalized(word ?? "cards"),
        style: word === null ? undefined : deck.paint(word),
        cards: cards.map(({ id, name }) => ({ id, name })),
      }));
    },

    heatPlaces({ view, names }) {
      const place = ({ zone, key, name }) => {
        if (zone === handOf(table)) return { name: names[key], chanceIn: (it) => it.hands?.[key] };
        const owner = key === YOU ? "Your" : zone.eachSeat ? `${names[key]}'s` : key;
        const label = capitalized([owner, zone.label].filter(Boolean).join(" "));
        return {
          name: label,
          chanceIn: (it) => (zone === table.zones[0] ? it.deck : it.others?.[name]),
        };
      };
      const isHidden = ({ zone, key, cards }) =>
        cards.includes(null) || (zone === handOf(table) && key !== YOU && cards.length > 0);
      const hidden = view.view.zones ? pilesIn(table, view.view).filter(isHidden) : [];
      const isHand = ({ zone }) => Number(zone === handOf(table));
      return hidden.sort((a, b) => isHand(b) - isHand(a)).map(place);
    },
  };
}

/** Three cards that differ from game to game. A game that is named after a suit shows it. */
function emblemCards({ id = "" }, /** @type {Deck} */ deck) {
  const ids = deck.cards.map((card) => card.id);
  const ofItsName = ids.filter((each) => deck.valueOf(each, deck.category) === id);
  if (ofItsName.length > 0) return ofItsName.slice(-3);
  const first = [...id].reduce((sum, letter) => sum + letter.codePointAt(0), 0);
  return [0, 1, 2].map((step) => ids[(first + step * Math.ceil(ids.length / 3.5)) % ids.length]);
}
