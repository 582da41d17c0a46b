// One player's three books, each with its objective and its track.

import { h, openDialog } from "../../dom.js";
import { capitalized, counted, YOU } from "../../words.js";
import { indexOf, pageInWords, spread, symbolOf } from "./cards.js";
import { amount, amounts, effect, requirement } from "./effects.js";
import { buttons, menuButton } from "./moves.js";

/** @typedef {import("../../types.js").wire.BooksOfTimeBookStateJson} Book */
/** @typedef {import("../../types.js").BooksScene} Scene */

export function shelf(/** @type {Scene} */ scene) {
  const { view, names, watched } = scene;
  const owner = watched === YOU ? "Your" : `${names[watched]}'s`;
  const column = (/** @type {Book} */ state) => {
    const book = withComponents(indexOf(scene.components), state);
    const title = `${owner} ${capitalized(book.colour)} book`;
    const onclick = () => openDialog(title, particulars(book));
    const more = { key: `more ${book.colour}`, "aria-label": `Look through: ${title}`, onclick };
    return h(
      "section.zone",
      { "aria-label": title, "data-colour": book.colour },
      h("header", {}, h("h2", {}, title), h("button.quiet", more, "Look through")),
      openBook(scene, book),
      objective(scene, book),
      track(scene, book),
    );
  };
  return h(".shelf", {}, view.players[watched].books.map(column));
}

/** @returns {any} A book's state, with its pages, tiles and steps in place of their ids. */
function withComponents(index, /** @type {Book} */ state) {
  const { cover, backCover, objectives, track: spaces, aboveTrack } = index.book.get(state.colour);
  return {
    ...state,
    cover,
    backCover,
    pages: state.pages.map((id) => index.page.get(id)),
    stack: objectives.find(({ id }) => id === state.objectives),
    // The last is what can be bought above the track.
    steps: [...spaces, { price: spaces.at(-1).price, benefit: aboveTrack }],
  };
}

function openBook(scene, { colour, turned, pages, cover, backCover }) {
  const side = (name, page, ability) => ({
    title: page?.name ?? "Cover",
    symbol: symbolOf(page),
    ability,
    key: `${colour} ${name}`,
    inWords: page && (() => pageInWords(page)),
    bonus: name === "right" && page?.bonus,
    control: buttons(scene, ["activate"], { book: colour, side: name }),
  });
  const [left, right] = [pages[turned - 1], pages[turned]];
  const tab = (page, place) =>
    h("li", { class: { turned: place < turned } }, symbolOf(page) || h("span.unseen", {}, "plain"));
  return h(
    ".open-book",
    {},
    spread(
      side("left", left, left ? left.back : cover),
      side("right", right, right ? right.front : backCover),
    ),
    h(
      "footer",
      {},
      h("ol.leaves", { "aria-label": `Its pages, ${turned} of them turned` }, pages.map(tab)),
      buttons(scene, ["close"], { book: colour }),
    ),
  );
}

function objective(scene, { colour, pages, stack, objectivesDiscarded, objective: top }) {
  if (!top) return h(".objective", {}, "No objective is left.");
  const held = pages.map((page) => page.symbol);
  const [tile, under] = stack.tiles.slice(objectivesDiscarded);
  const standing = top.met ? "Met" : `${counted(top.pagesMissing, "page")} short`;
  return h(
    ".objective",
    { role: "note", "aria-label": "Objective" },
    h(
      "p.top-tile",
      {},
      amount("points", tile.points),
      requirement(tile, held),
      h("span.tag", { class: { met: top.met } }, standing),
    ),
    h(
      "p.under",
      {},
      under ? ["Next", amount("points", under.points), requirement(under, held)] : "The last tile",
      menuButton(scene, "objective", { book: colour }),
    ),
  );
}

function track(/** @type {Scene} */ scene, { colour, track: height, steps }) {
  const { view, names } = scene;
  const heights = view.players.map(({ books }) => books.find((b) => b.colour === colour).track);
  const marker = (at, seat) =>
    h("i.marker", { "data-seat": seat, role: "img", "aria-label": `${names[seat]}: space ${at}` });
  const space = (_, at) =>
    h(
      "li",
      { class: { climbed: at <= height } },
      heights.map((each, seat) => each === at && marker(at, seat)),
    );
  const { price, benefit } = steps[height];
  const advance = buttons(scene, ["advance"], { book: colour });
  return h(
    ".track",
    {},
    h("ol", { "aria-label": `${capitalized(colour)} track` }, steps.map(space)),
    h(
      "p",
      {},
      h("span.next", {}, "Next step", !advance && [amounts(price, "−"), "→"], effect(benefit)),
      advance,
    ),
  );
}

/** All that does not fit on the table, in words: every page, objective and step of one colour. */
function particulars({ pages, turned, cover, stack, objectivesDiscarded, steps, track: height }) {
  const list = (lines, done) =>
    h(
      "ol.steps",
      {},
      lines.map((line, place) => h("li", { class: { done: place < done } }, line)),
    );
  const page = (each, place) =>
    h("li", {}, h("h4", {}, each.name, place === turned && " (open here)"), pageInWords(each));
  const step = ({ price, benefit }) => [amounts(price), ` → ${benefit?.text ?? "No benefit"}`];
  return [
    h("h3", {}, "Objectives"),
    list(
      stack.tiles.map(({ points, text }) => `${text}: ${points} points`),
      objectivesDiscarded,
    ),
    h(
      "p",
      {},
      "Discarding one gives a choice: ",
      stack.benefits.map(({ text }) => text).join(" / "),
    ),
    h("h3", {}, "Track"),
    list(steps.slice(0, -1).map(step), height),
    h("p", {}, "At the top: ", step(steps.at(-1))),
    h("h3", {}, "Pages"),
    h("p", {}, `Cover: ${cover?.text ?? "No ability"}`),
    h("ol.page-list", {}, pages.map(page)),
  ];
}
