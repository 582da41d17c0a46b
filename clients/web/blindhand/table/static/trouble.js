// The banner for whatever stops play: an absent server, a missing token, an error.

import { field, h, redraw } from "./dom.js";

const banner = document.getElementById("trouble");
const away = h("p");
let tokenAnswer = null;

/** @param {string | null} cause Null once the server is back. */
export function showAway(cause) {
  if (cause === null) return away.remove();
  const text = `${cause} Your game is safe, and goes on as soon as it answers.`;
  if (away.textContent !== text) away.textContent = text;
  if (!away.isConnected) banner.append(away);
}

/** @returns {() => void} Takes the notice down, if it is still up. */
export function showNotice(/** @type {string} */ text) {
  const parts = [h("p", {}, text), h("button", { onclick: () => redraw(banner) }, "OK")];
  redraw(banner, parts);
  return () => {
    for (const part of parts) part.remove();
  };
}

export function showError(/** @type {Error} */ error) {
  if (error.name === "AbortError") return; // the screen that asked has been left
  const reload = h("button", { onclick: () => location.reload() }, "Try again");
  redraw(banner, h("p", {}, `Something went wrong: ${error.message}`), reload);
}

export function clearTrouble() {
  tokenAnswer = null;
  redraw(banner);
}

/** @returns {Promise<string>} */
export function askForToken(/** @type {boolean} */ wasRefused) {
  tokenAnswer ??= new Promise((resolve) => {
    const input = h("input", { type: "password", required: true, pattern: "[ -~]+" });
    const onsubmit = (event) => {
      event.preventDefault();
      clearTrouble();
      resolve(input.value.trim());
    };
    const why = wasRefused ? "The server refused that token." : "This server needs a token.";
    const form = h("form", { onsubmit }, field("Token", input), h("button", {}, "Use it"));
    redraw(banner, h("p", {}, why), form);
    input.focus();
  });
  return tokenAnswer;
}
