// One player's three books, each with its objective and its track.

import { h, openDialog } from "../../dom.js";
import { capitalized, counted, YOU } from "../../words.js";
import { buttons } from "./moves.js";
import { kitOf, pageCard, priceText, spread, symbolOf } from "./pages.js";

/** @typedef {import("../../types.js").wire.BooksOfTimeBookStateJson} Book */

/** @param {import("../../types.js").BooksScene} scene */
export function shelf(scene) {
  const { view, names, watched } = scene;
  const owner = watched === YOU ? "Your" : `${names[watched]}'s`;
  const column = (book) => {
    const title = `${owner} ${capitalized(book.colour)} book`;
    const onclick = () => openDialog(title, particulars(kitOf(scene.components), book));
    const more = { key: `more ${book.colour}`, "aria-label": `Look through: ${title}`, onclick };
    return h(
      "section.zone",
      { "aria-label": title, "data-colour": book.colour },
      h("header", {}, h("h2", {}, title), h("button.quiet", more, "Look through")),
      openBook(scene, book),
      objective(book),
      track(scene, book),
    );
  };
  return h(".shelf", {}, view.players[watched].books.map(column));
}

function openBook(scene, /** @type {Book} */ book) {
  const { colour, turned, leftText, rightText } = book;
  const pages = book.pages.map((id) => kitOf(scene.components).page.get(id));
  const side = (side, page, text) => ({
    title: page?.name ?? "Cover",
    symbol: page && symbolOf(page),
    text,
    bonus: side === "right" && page?.bonus,
    button: buttons(scene, ["activate"], { book: colour, side }),
  });
  const tab = ({ name, symbol }, place) =>
    h("li", { title: name, class: { turned: place < turned } }, symbol || "plain");
  return h(
    ".open-book",
    {},
    spread(side("left", pages[turned - 1], leftText), side("right", pages[turned], rightText)),
    h(
      "footer",
      {},
      h("ol.leaves", { "aria-label": "Its pages, front to back" }, pages.map(tab)),
      buttons(scene, ["close"], { book: colour }),
    ),
  );
}

function objective(/** @type {Book} */ book) {
  if (!book.objective) return h(".objective", {}, "No objective is left.");
  const { text, points, met, pagesMissing } = book.objective;
  const standing = met ? "Met" : `${counted(pagesMissing, "page")} short`;
  return h(
    ".objective",
    { role: "note", "aria-label": "Objective", class: { met } },
    h("b.worth", { title: "Points at the end" }, points),
    h("p", {}, text, " ", h("span.tag", {}, standing)),
  );
}

/** The track's spaces from the bottom, and then what can be bought above it. */
function stepsOf(kit, colour) {
  const { track: spaces, aboveTrack } = kit.book.get(colour);
  return [...spaces, { price: spaces.at(-1).price, benefit: aboveTrack }].map(
    ({ price, benefit }) => `${priceText(price)} → ${benefit?.text ?? "no benefit"}`,
  );
}

function track(scene, /** @type {Book} */ book) {
  const { colour, track: height } = book;
  const { view, names } = scene;
  const steps = stepsOf(kitOf(scene.components), colour);
  const heights = view.players.map(({ books }) => books.find((b) => b.colour === colour).track);
  const marker = (at, seat) =>
    h("i.marker", { "data-seat": seat, role: "img", "aria-label": `${names[seat]}: space ${at}` });
  const space = (title, at) =>
    h(
      "li",
      { title, class: { climbed: at <= height } },
      heights.map((each, seat) => each === at && marker(at, seat)),
    );
  const spaces = ["Start", ...steps.slice(0, -1)].map(space);
  const advance = buttons(scene, ["advance"], { book: colour });
  return h(
    ".track",
    {},
    h("ol", { "aria-label": `${capitalized(colour)} track` }, spaces),
    h("p", {}, h("span", {}, "Next step: ", steps[height]), advance),
  );
}

/** All that does not fit on the table: every page, objective and step of one colour. */
function particulars(kit, /** @type {Book} */ book) {
  const stack = kit.book.get(book.colour).objectives.find(({ id }) => id === book.objectives);
  const card = (id, place) =>
    pageCard(kit.page.get(id), { note: place === book.turned ? "Open here" : "" });
  const list = (lines, done) =>
    h(
      "ol.steps",
      {},
      lines.map((line, place) => h("li", { class: { done: place < done } }, line)),
    );
  const tiles = stack.tiles.map(({ points, text }) => `${text}: ${points} points`);
  const steps = stepsOf(kit, book.colour);
  const above = steps.pop();
  return [
    h(".zone", {}, h(".pages", {}, book.pages.map(card))),
    h("h3", {}, "Objectives"),
    list(tiles, book.objectivesDiscarded),
    h(
      "p",
      {},
      "Discarding one gives a choice: ",
      stack.benefits.map(({ text }) => text).join(" / "),
    ),
    h("h3", {}, "Track"),
    list(steps, book.track),
    h("p", {}, "At the top: ", above),
  ];
}
