// The table of any card game: the rivals, what lies in the middle, and the person's own place.

import { h, openDialog } from "../../dom.js";
import { capitalized } from "../../words.js";
import { Choosing } from "./choosing.js";
import { handOf, numbersIn, pilesIn } from "./layout.js";
import { middle } from "./middle.js";
import { seatOf } from "./seats.js";

/** @typedef {import("./layout.js").Pile} Pile */

export class Board {
  /**
   * @param {import("../../types.js").Scene} scene
   * @param {import("../../types.js").wire.CardTableJson} table
   * @param {import("./deck.js").Deck} deck
   */
  constructor(scene, table, deck) {
    this.scene = scene;
    this.table = table;
    this.deck = deck;
    this.piles = pilesIn(table, scene.view.view);
    this.numbers = numbersIn(table, scene.view.view);
    this.hand = handOf(table);
    this.centre = table.zones.find(({ look }) => look === "centre");
    this.choosing = new Choosing(scene, table, deck, this.piles);
  }

  draw() {
    const [own, ...rivals] = this.scene.names.map((_, seat) => seatOf(this, seat));
    const look = {
      "data-rivals": rivals.length,
      "--rivals": rivals.length,
      class: { tricks: this.centre },
    };
    return h(".card-table", look, rivals, middle(this), own);
  }

  number({ number, key, value }) {
    const label = capitalized(number.each ? `${key} ${number.label}` : number.label);
    if (value === true) return h("span.role", {}, label);
    const shown = {
      seat: () => this.scene.names[value],
      card: () => this.deck.byId.get(value).name,
      word: () => this.deck.word(value),
    }[number.holds];
    return h(
      "span.number-tag",
      {},
      `${label} `,
      h("b", {}, shown?.() ?? String(value).replace("-", "−")),
    );
  }

  /** A pile's size, on a button that lays it out if any of it is known. */
  count(/** @type {Pile} */ pile, label) {
    const text = [label, pile.cards.length > 0 && [" ", h("b", {}, `(${pile.cards.length})`)]];
    if (pile.cards.filter((id) => id !== null).length < (pile.zone.eachSeat ? 1 : 2)) {
      return h("span.count", {}, text);
    }
    const ids = pile.zone.ordered ? pile.cards : this.deck.sorted(pile.cards);
    const title = pile.zone.eachSeat ? `${this.scene.names[pile.key]}: ${pile.zone.label}` : label;
    const onclick = () =>
      openDialog(
        title,
        h(
          ".laid-out",
          {},
          ids.map((id) => this.deck.face(id)),
        ),
      );
    return h(
      "button.count",
      { key: `look ${pile.name}`, "aria-haspopup": "dialog", onclick },
      text,
    );
  }

  /** Some cards of a pile, each a button if a move takes it. */
  cards(
    /** @type {Pile} */ pile,
    { ids = pile.cards, fresh = [], isByFigure = false, isSmall = false, isGrouped = false } = {},
  ) {
    const inOrder = pile.zone.ordered ? ids : this.deck.sorted(ids, isByFigure);
    return inOrder.map((id, place) => {
      const copy = inOrder.slice(place + 1).filter((each) => each === id).length;
      const key = `${pile.name} ${id} ${copy}`;
      const isNew = copy < fresh.filter((each) => each === id).length;
      const face = [
        this.deck.face(id, { isSmall, isGrouped }),
        isNew && h("small.new", { "data-badge": "new" }),
      ];
      const button = this.choosing.card(pile, id, key);
      return button ? h("button.slot", button, face) : h("span.slot", { key }, face);
    });
  }
}
