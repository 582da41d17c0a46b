// French and Italian cards, drawn on a grid of 100 by 140.

import { svg } from "../../dom.js";

const [BLACK, RED, GOLD, BLUE, GREEN] = ["#22201c", "#c0271d", "#e3a81b", "#1f5fa8", "#2c7a3b"];

/** Each suit's ink, and its sign as filled paths on a grid of 100 by 100. */
const SUITS = {
  hearts: [RED, [RED, "M50 94C20 66 4 50 4 31 4 6 38 0 50 27 62 0 96 6 96 31 96 50 80 66 50 94Z"]],
  diamonds: [RED, [RED, "M50 0Q67 28 90 50 67 72 50 100 33 72 10 50 33 28 50 0Z"]],
  spades: [
    BLACK,
    [
      BLACK,
      "M50 2C72 30 94 42 94 61 94 82 66 88 54 70Q56 88 68 98H32Q44 88 46 70C34 88 6 82 6 61 6 42 28 30 50 2Z",
    ],
  ],
  clubs: [
    BLACK,
    [
      BLACK,
      "M37 44A22 22 0 1 1 63 44 22 22 0 1 1 54 68Q56 88 68 98H32Q44 88 46 68 A22 22 0 1 1 37 44Z",
    ],
  ],
  coins: [
    "#8a5a00",
    ["#8a5a00", "M50 4a46 46 0 1 0 .1 0Z"],
    [GOLD, "M50 9a41 41 0 1 0 .1 0Z"],
    [RED, "M50 22l6 14 14-6-6 14 14 6-14 6 6 14-14-6-6 14-6-14-14 6 6-14-14-6 14-6-6-14 14 6Z"],
  ],
  cups: [
    RED,
    [RED, "M14 14h72C86 44 72 56 57 60V78H43V60C28 56 14 44 14 14Z"],
    [GOLD, "M10 4h80v12H10ZM18 32h64l-4 9H22ZM38 74h24l16 22H22Z"],
  ],
  swords: [
    BLUE,
    [BLUE, "M50 0l11 16V68H39V16Z"],
    [GOLD, "M22 66h56v10H56v13a8 8 0 1 1-12 0V76H22Z"],
  ],
  batons: [
    GREEN,
    ["#8a4b1f", "M34 14C34-3 66-3 66 14L57 94Q50 104 43 94Z"],
    [GREEN, "M62 44Q66 22 90 22 86 44 62 44ZM41 68Q16 68 12 46 37 46 41 68Z"],
  ],
};

const COURTS = {
  french: { 1: "A", 11: "J", 12: "Q", 13: "K", 14: "A" },
  italian: { 8: "Knave", 9: "Knight", 10: "King" },
};

/** What a court card wears or rides, on the signs' grid. */
const CAP =
  "M8 78C8 40 34 26 60 30 70 8 88 4 98 6 92 22 84 32 74 37 86 46 92 60 92 78ZM8 84h84v10H8Z";
const CROWN =
  "M10 78 2 26 28 50 43 28V20H35V12h8V2H57V12h8v8H57v8L72 50 98 26 90 78ZM10 84h80v10H10Z";
const FIGURES = {
  J: CAP,
  Knave: CAP,
  Q: "M14 78 2 30 24 54 26 14 42 50 50 6 58 50 74 14 76 54 98 30 86 78ZM14 84h72v10H14Z",
  K: CROWN,
  King: CROWN,
  Knight: "M26 94C26 70 46 62 46 46L24 60 10 48 36 16 38 2 50 12C80 14 90 50 88 94Z",
};

/** Where the pips of each rank go: the rows of the two side columns, and those of the middle. */
const PIPS = {
  2: [[], [0, 1]],
  3: [[], [0, 0.5, 1]],
  4: [[0, 1], []],
  5: [[0, 1], [0.5]],
  6: [[0, 0.5, 1], []],
  7: [[0, 0.5, 1], [0.25]],
  8: [
    [0, 0.5, 1],
    [0.25, 0.75],
  ],
  9: [[0, 1 / 3, 2 / 3, 1], [0.5]],
  10: [
    [0, 1 / 3, 2 / 3, 1],
    [1 / 6, 5 / 6],
  ],
};

export const inkOf = (suit) => SUITS[suit]?.[0];

function placed(paths, x, y, size) {
  const transform = `translate(${x - size / 2} ${y - size / 2}) scale(${size / 100})`;
  return svg("g", { transform }, ...paths.map(([fill, d]) => svg("path", { fill, d })));
}

const sign = (suit, x, y, size) => placed(SUITS[suit].slice(1), x, y, size);

function lettering(text, x, y, size, fill) {
  const squeezed = text === "10" && { textLength: size * 0.98, lengthAdjust: "spacingAndGlyphs" };
  return svg("text", { x, y, "font-size": size, "text-anchor": "middle", fill, ...squeezed }, text);
}

/** A suit's sign, to stand in a line of text. */
export function suitSign(suit) {
  const box = { class: "sign", viewBox: "0 0 100 100", "aria-hidden": true };
  return svg("svg", box, sign(suit, 50, 50, 100));
}

/** A card has two faces. The style sheet shows the one with a large index wherever it is small. */
export function suitedFace(style, { suit, rank }, /** @type {boolean} */ isSmall) {
  const [ink, court] = [inkOf(suit), COURTS[style][rank]];
  const index = (style === "french" && court) || String(rank);
  const box = { viewBox: "0 0 100 140", "aria-hidden": true };
  const brief = svg(
    "g",
    { class: "brief" },
    lettering(index, 50, 60, 62, ink),
    sign(suit, 50, 101, 56),
  );
  if (isSmall) return svg("svg", box, brief);
  const corner = (turn) =>
    svg(
      "g",
      { transform: `rotate(${turn} 50 70)` },
      lettering(index, 14, 23, 22, ink),
      sign(suit, 14, 35, 14),
    );
  return svg(
    "svg",
    box,
    brief,
    svg("g", { class: "whole" }, corner(0), corner(180), ...middle(suit, rank, court)),
  );
}

function middle(suit, rank, court) {
  const ink = inkOf(suit);
  if (court in FIGURES) {
    return [
      svg("rect", { x: 26, y: 20, width: 48, height: 100, rx: 5, stroke: ink, fill: "#fdf0c8" }),
      placed([[ink, FIGURES[court]]], 50, 49, 38),
      sign(suit, 50, 94, 32),
    ];
  }
  if (!(rank in PIPS)) return [sign(suit, 50, 70, 54)];
  const [sides, centre] = PIPS[rank];
  const size = rank > 6 ? 19 : rank > 3 ? 22 : 27;
  const pip = (x) => (row) => sign(suit, x, 26 + 88 * row, size);
  return [...sides.map(pip(35)), ...sides.map(pip(65)), ...centre.map(pip(50))];
}
