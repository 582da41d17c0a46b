// The companion's forms: the names on the owner's cards, and a count of the hands.

import { field, h, openDialog } from "../../../dom.js";
import { load, save } from "../../../storage.js";
import { YOU } from "../../../words.js";
import { deckOf } from "../deck.js";

/** The deck under the owner's own names, which are kept from game to game, or else null. */
export function renamed(/** @type {import("../../../types.js").Components} */ components) {
  const { sets = [], cards = [] } = load(`names/${components.name}`) ?? {};
  if (sets.length + cards.length === 0) return null;
  const [setNames, cardNames] = [new Map(sets), new Map(cards)];
  const deck = deckOf(components);
  const rename = (set) => ({
    ...set,
    name: setNames.get(set.id) ?? set.name,
    cards: deck.set
      .get(set.id)
      .cards.map(({ id, name }) => ({ id, name: cardNames.get(id) ?? name })),
  });
  return { ...components, quartets: { sets: components.quartets.sets.map(rename) } };
}

export function openCardNames(components, onSaved) {
  const [printed, own] = [deckOf(components), deckOf(renamed(components) ?? components)];
  const inputs = { sets: new Map(), cards: new Map() };
  const input = (kind, { id, name }, ownName, label) => {
    const value = ownName === name ? "" : ownName;
    const attributes = { value, placeholder: name, maxlength: 60, "aria-label": label };
    inputs[kind].set(id, h("input", { ...attributes, autocomplete: "off" }));
    return inputs[kind].get(id);
  };
  const ofSet = (set) =>
    h(
      "fieldset",
      set.style,
      input("sets", set, own.set.get(set.id).name, `Name of ${set.name}`),
      set.cards.map((card) =>
        input("cards", card, own.card.get(card.id).name, `${set.name} ${card.number}`),
      ),
    );
  const typed = (kind) =>
    [...inputs[kind]].map(([id, { value }]) => [id, value.trim()]).filter(([, name]) => name);
  const keep = () =>
    save(`names/${components.name}`, { sets: typed("sets"), cards: typed("cards") });
  const about =
    "Type the names that your cards bear, in order. This browser keeps them as you type.";
  const dialog = openDialog(
    "Card names",
    h("p", {}, about),
    h(".card-names", { oninput: keep, onchange: onSaved }, printed.sets.map(ofSet)),
    h(".row", {}, h("button.primary", { onclick: () => dialog.close() }, "Done")),
  );
}

export function openCount(names, /** @type {import("./tracker.js").Tracker} */ tracker, enter) {
  const number = (value) => h("input", { type: "number", min: 0, max: 64, required: true, value });
  const inputs = [...tracker.sizes, tracker.deckSize].map(number);
  const laid = tracker.deck.sets.filter((set) => tracker.isLaid(set)).length * tracker.deck.setSize;
  const refusal = h("p.caution", { role: "alert" });
  const onsubmit = (event) => {
    event.preventDefault();
    const sizes = inputs.map(({ value }) => Number(value));
    const [total, left] = [sizes.reduce((sum, size) => sum + size), tracker.deck.card.size - laid];
    if (total === left) {
      dialog.close();
      enter({ count: { hands: sizes.slice(0, -1), deck: sizes.at(-1) } });
    } else {
      refusal.textContent = `With yours that makes ${total} cards, but ${left} are not laid. Is a laid set still to be entered?`;
    }
  };
  const fields = [...names, "The deck"].map((name, at) => at !== YOU && field(name, inputs[at]));
  const dialog = openDialog(
    "Count the cards",
    h("p", {}, "After something was missed, a count makes the hints sharper."),
    h("form.row", { onsubmit }, fields, h("button.primary", {}, "Enter"), refusal),
  );
}
