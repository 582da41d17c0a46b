// The Books of Time table: the players, what they share, and one player's board and books.

import { h } from "../../dom.js";
import { counted, YOU } from "../../words.js";
import { shelf } from "./books.js";
import { buttons } from "./moves.js";
import { emptyPlace, kitOf, pageCard, priceText, spread } from "./pages.js";

/** @param {import("../../types.js").BooksScene} scene */
export function board(scene) {
  const { view, watched } = scene;
  const theirs = watched === YOU ? scene : { ...scene, moves: [] };
  const common =
    view.phase === "setup" ? setUpHand(scene) : h(".common", {}, chronicle(scene), offer(scene));
  return [players(scene), common, shelf(theirs), slots(theirs)];
}

/** @param {import("../../types.js").BooksScene} scene */
function players({ view, names, watched, watch }) {
  const good = (amount, one, many) =>
    h("span", {}, h("b", {}, amount), " ", amount === 1 ? one : many);
  const tab = ({ pens, paper, files, points, score }, seat) =>
    h(
      "button.player",
      {
        key: `player ${seat}`,
        "data-seat": seat,
        "aria-pressed": seat === watched,
        class: { active: seat === view.toMove },
        title: `Points ${score.points} + objectives ${score.objectives} + tracks ${score.tracks} + leftovers ${score.leftovers}`,
        onclick: () => watch(seat),
      },
      h("span.name", {}, h("i.marker"), names[seat]),
      h(
        "span.points",
        {},
        good(points, "point", "points"),
        score.total !== points &&
          h(
            "small",
            {},
            view.phase === "over"
              ? ` (${score.total} in all)`
              : ` (${score.total} if it ended now)`,
          ),
      ),
      h(
        "span.goods",
        {},
        good(pens, "pen", "pens"),
        good(paper, "paper", "paper"),
        good(files, "file", "files"),
      ),
    );
  return h(
    ".players",
    { role: "group", "aria-label": "Whose books to show" },
    view.players.map(tab),
  );
}

/** @param {import("../../types.js").BooksScene} scene */
function setUpHand(scene) {
  const { hand = [], chosen = [] } = scene.view.players[YOU];
  const card = (page) => {
    const place = chosen.indexOf(page);
    const note = place < 0 ? "" : place === 0 ? "To be written" : `For slot ${place}`;
    const choices = buttons(scene, ["start", "keep"], { page });
    return pageCard(kitOf(scene.components).page.get(page), { note }, choices);
  };
  return zone("Your first pages", "Write one, keep two", h(".pages", {}, hand.map(card)));
}

/** @param {import("../../types.js").BooksScene} scene */
function chronicle(scene) {
  const { round, roundsLeft, bookmarkReached, chronicle: book } = scene.view;
  const nameOf = (id) => kitOf(scene.components).leaf.get(id)?.name ?? "Cover";
  const side = (side, id, text) => ({
    title: nameOf(id),
    text,
    button: buttons(scene, ["chronicle"], { side }),
  });
  const left = side("left", book.turned?.at(-1), book.leftText);
  const right = side("right", book.openFront, book.rightText);
  const rounds = roundsLeft ? `Round ${Math.max(round, 1)}, ${roundsLeft} to play` : "Closed";
  const note = h("span", { class: { bookmark: bookmarkReached && roundsLeft } }, rounds);
  return zone(
    "Chronicle",
    note,
    h(".open-book", { "data-colour": "chronicle" }, spread(left, right)),
  );
}

/** @param {import("../../types.js").BooksScene} scene */
function offer(scene) {
  const { offer = [], deckTopFront, deckSize, discards = [] } = scene.view;
  const pages = kitOf(scene.components).page;
  const card = (page) =>
    page ? pageCard(pages.get(page), {}, buttons(scene, ["draw"], { page })) : emptyPlace("Empty");
  const drawTop = buttons(scene, ["draw-top"]);
  const top = deckTopFront
    ? pageCard(pages.get(deckTopFront), { backIsHidden: true, note: "Deck" }, drawTop)
    : h(".page.empty", {}, h("footer", {}, h("small", {}, "Deck"), drawTop));
  const note = `${counted(deckSize, "page")} in the deck, ${discards.length} discarded`;
  return zone("Offer", note, h(".pages", {}, offer.map(card), top));
}

/** @param {import("../../types.js").BooksScene} scene */
function slots(scene) {
  const { view, names, watched } = scene;
  const kit = kitOf(scene.components);
  const slot = (price, place) => {
    const [page, note] = [view.players[watched].board?.[place], priceText(price)];
    if (!page) return emptyPlace(note);
    return pageCard(kit.page.get(page), { note }, buttons(scene, ["write", "discard"], { page }));
  };
  const title = watched === YOU ? "Your board" : `${names[watched]}'s board`;
  return zone(title, "New pages enter on the left", h(".pages", {}, kit.slots.map(slot)));
}

function zone(title, note, contents) {
  const header = h("header", {}, h("h2", {}, title), h("small", {}, note));
  return h("section.zone", { "aria-label": title }, header, contents);
}
