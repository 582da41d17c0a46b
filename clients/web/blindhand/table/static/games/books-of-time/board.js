// The Books of Time table: the players, what they share, and one player's board and books.

import { h } from "../../dom.js";
import { counted, YOU } from "../../words.js";
import { shelf } from "./books.js";
import { emptyPlace, indexOf, pageCard, spread } from "./cards.js";
import { amount, amounts, GOODS } from "./effects.js";
import { buttons, menuButton } from "./moves.js";
import { scoreParts, scoreSheet } from "./scores.js";
import { recap } from "./story.js";

/** @typedef {import("../../types.js").BooksScene} Scene */

export function board(/** @type {Scene} */ scene) {
  const { view, watched } = scene;
  const theirs = watched === YOU ? scene : { ...scene, moves: [] };
  if (view.phase === "over") return [scoreSheet(scene), players(scene), shelf(theirs)];
  if (view.phase === "setup")
    return [players(scene), setUpHand(scene), slots(theirs), shelf(theirs)];
  const common = h(".common", {}, chronicle(scene), offer(scene));
  // A rival's books open right under the button that asked for them.
  const own = [shelf(theirs), slots(theirs)];
  return [recap(scene), players(scene), watched === YOU ? [common, own] : [own, common]];
}

function players(/** @type {Scene} */ { view, names, watched, watch }) {
  const tab = (player, seat) =>
    h(
      "button.player",
      {
        key: `player ${seat}`,
        "data-seat": seat,
        "aria-pressed": seat === watched,
        class: { active: seat === view.toMove },
        onclick: () => watch(seat),
      },
      h("span.name", {}, h("i.marker"), names[seat]),
      h(
        "span.goods",
        {},
        GOODS.map((good) => amount(good, player[good])),
      ),
      view.phase !== "over" && h("small", {}, scoreParts(player.score)),
    );
  return h(
    ".players",
    { role: "group", "aria-label": "Whose books to show" },
    view.players.map(tab),
  );
}

function setUpHand(/** @type {Scene} */ scene) {
  const { hand = [], chosen = [] } = scene.view.players[YOU];
  const card = (page) => {
    const place = chosen.indexOf(page);
    const note =
      place >= 0 && h("span.tag", {}, place === 0 ? "To be written" : `For slot ${place}`);
    const choices = place < 0 && buttons(scene, ["start", "keep"], { page });
    return pageCard(indexOf(scene.components).page.get(page), {}, note, choices);
  };
  return zone("Your first pages", "Write one, keep two", h(".pages", {}, hand.map(card)));
}

function chronicle(/** @type {Scene} */ scene) {
  const { round, roundsLeft, bookmarkReached, chronicle: book } = scene.view;
  const index = indexOf(scene.components);
  const [turned, open] = [book.turned?.at(-1), book.openFront].map((id) => index.leaf.get(id));
  const side = (name, leaf, ability) => ({
    title: leaf?.name ?? "Cover",
    ability,
    key: `chronicle ${name}`,
    control: buttons(scene, ["chronicle"], { side: name }),
  });
  const left = side("left", turned, turned ? turned.back : index.chronicle.cover);
  const right = side("right", open, open ? open.front : index.chronicle.backCover);
  const rounds = `Round ${Math.max(round, 1)} of ${Math.max(round, 1) + roundsLeft - 1}`;
  const note = h("span", { class: { bookmark: bookmarkReached } }, rounds);
  return zone(
    "Chronicle",
    note,
    h(".open-book", { "data-colour": "chronicle" }, spread(left, right)),
  );
}

function offer(/** @type {Scene} */ scene) {
  const { offer: ids = [], deckTopFront, deckSize } = scene.view;
  const pages = indexOf(scene.components).page;
  const card = (page) =>
    page ? pageCard(pages.get(page), {}, buttons(scene, ["draw"], { page })) : emptyPlace("Empty");
  const drawTop = [
    h("small", {}, `Deck: ${counted(deckSize, "page")}`),
    buttons(scene, ["draw-top"]),
  ];
  const top = deckTopFront
    ? pageCard(pages.get(deckTopFront), { backIsHidden: true, place: "deck" }, drawTop)
    : emptyPlace(drawTop);
  return zone("Offer", menuButton(scene, "refresh"), h(".pages", {}, ids.map(card), top));
}

function slots(/** @type {Scene} */ scene) {
  const { view, names, watched } = scene;
  const index = indexOf(scene.components);
  const slot = (price, place) => {
    const page = view.players[watched].board?.[place];
    const printed = h("small.effect", {}, "Price", amounts(price));
    if (!page) return emptyPlace(printed);
    // A button has the true price, which a discount or a file can make another.
    return pageCard(
      index.page.get(page),
      {},
      buttons(scene, ["write", "discard"], { page }) || printed,
    );
  };
  const title = watched === YOU ? "Your board" : `${names[watched]}'s board`;
  return zone(title, "New pages enter on the left", h(".pages", {}, index.slots.map(slot)));
}

function zone(title, note, contents) {
  const header = h("header", {}, h("h2", {}, title), note);
  return h("section.zone", { "aria-label": title }, header, contents);
}
