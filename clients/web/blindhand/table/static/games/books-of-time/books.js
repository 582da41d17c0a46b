// One player's three books, each with its objective and its track.

import { h } from "../../dom.js";
import { capitalized, counted, YOU } from "../../words.js";
import { buttons } from "./moves.js";
import { kitOf, priceText, spread, symbolOf } from "./pages.js";

/** @typedef {import("../../types.js").wire.BooksOfTimeBookStateJson} Book */

/** @param {import("../../types.js").BooksScene} scene */
export function shelf(scene) {
  const { view, names, watched } = scene;
  const owner = watched === YOU ? "Your" : `${names[watched]}'s`;
  const column = (book) => {
    const title = `${owner} ${capitalized(book.colour)} book`;
    return h(
      "section.zone",
      { "aria-label": title, "data-colour": book.colour },
      h("header", {}, h("h2", {}, title), buttons(scene, ["close"], { book: book.colour })),
      openBook(scene, book),
      objectives(scene, book),
      track(scene, book),
    );
  };
  return h(".shelf", {}, view.players[watched].books.map(column));
}

function openBook(scene, /** @type {Book} */ book) {
  const { colour, pages: ids, turned, leftText, rightText } = book;
  const pages = ids.map((id) => kitOf(scene.components).page.get(id));
  const side = (side, page, text) => ({
    title: page?.name ?? "Cover",
    symbol: page && symbolOf(page),
    text,
    bonus: side === "right" && page?.bonus,
    button: buttons(scene, ["activate"], { book: colour, side }),
  });
  const tab = ({ name, symbol, front, back, bonus }, place) => {
    const [a, b, c] = [front, back, bonus].map((effect) => effect?.text ?? "none");
    const title = `${name}\nFront: ${a}\nBack: ${b}\nBonus: ${c}`;
    return h(
      "li",
      { title, class: { turned: place < turned, open: place === turned } },
      symbol || "–",
    );
  };
  return h(
    ".open-book",
    {},
    spread(side("left", pages[turned - 1], leftText), side("right", pages[turned], rightText)),
    h("ol.leaves", { "aria-label": "Its pages, front to back" }, pages.map(tab)),
  );
}

function objectives(scene, /** @type {Book} */ book) {
  const { colour, objective, objectives: stack, objectivesDiscarded } = book;
  if (!objective) return h(".objective", { role: "note" }, "No objective is left.");
  const { tiles } = kitOf(scene.components)
    .book.get(colour)
    .objectives.find(({ id }) => id === stack);
  const standing = objective.met ? "Met" : `${counted(objective.pagesMissing, "page")} short`;
  const later = ({ points, text }) => h("small", {}, `Then ${points}: ${text}`);
  return h(
    ".objective",
    { role: "note", "aria-label": "Objective", class: { met: objective.met } },
    h("b.worth", { title: "Points at the end" }, objective.points),
    h(
      "div",
      {},
      h("p", {}, objective.text, " ", h("span.tag", {}, standing)),
      tiles.slice(objectivesDiscarded + 1).map(later),
    ),
  );
}

function track(scene, /** @type {Book} */ book) {
  const { colour, track: height } = book;
  const { view, names } = scene;
  const { track: spaces, aboveTrack } = kitOf(scene.components).book.get(colour);
  const heights = view.players.map(({ books }) => books.find((b) => b.colour === colour).track);
  const terms = ({ price, benefit }) => `${priceText(price)} → ${benefit?.text ?? "no benefit"}`;
  const marker = (at, seat) =>
    h("i.marker", { "data-seat": seat, role: "img", "aria-label": `${names[seat]}: space ${at}` });
  const space = (given, at) =>
    h(
      "li",
      { title: given ? `Space ${at}: ${terms(given)}` : "Start", class: { climbed: at <= height } },
      heights.map((each, seat) => each === at && marker(at, seat)),
    );
  const next = spaces[height] ?? { price: spaces.at(-1).price, benefit: aboveTrack };
  return h(
    ".track",
    {},
    h("ol", { "aria-label": `${capitalized(colour)} track` }, [null, ...spaces].map(space)),
    h("p", {}, h("span", {}, "Next: ", terms(next)), buttons(scene, ["advance"], { book: colour })),
  );
}
