// A click redraws the table, so the second half of a double click would land on whatever is
// then under the pointer. These listeners drop it, on every screen.

import { h } from "./dom.js";

const DOUBLE_TAP_MS = 350;

export function ignoreDoubleClicks() {
  const isControl = (event) => event.target.closest?.("button, a");
  const drop = (event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", (event) => event.detail > 1 && isControl(event) && drop(event), true);
  addEventListener("click", (event) => event.detail === 1 && isControl(event) && shield(event));
  addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && drop(event));
}

/** Some touch screens count each tap as a first click, so the spot is covered for a moment. */
function shield({ clientX, clientY }) {
  const cover = h(".shield", { "--x": `${clientX}px`, "--y": `${clientY}px` });
  (document.querySelector("dialog[open]") ?? document.body).append(cover);
  setTimeout(() => cover.remove(), DOUBLE_TAP_MS);
}
