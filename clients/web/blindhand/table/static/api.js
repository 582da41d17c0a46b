// Calls to the server, as plain JSON. It keeps nothing between calls, so any call may be repeated.

import { askForToken, showAway } from "./trouble.js";

const RETRY_MS = [250, 500, 1000, 2000];
const BUSY = 429;
const AWAY = [BUSY, 502, 503, 504];
const UNAUTHENTICATED = 401;

export const token = () => sessionStorage.getItem("blindhand.token");

/** Relative, so that the table also works under a proxy's path. */
export const urlOf = (method) => new URL(`blindhand.v1.${method}`, document.baseURI).href;

/** Waits for as long as the server is away, and throws if it refuses the request. */
async function call(method, request, signal) {
  for (let attempt = 0; ; attempt++) {
    const { status, body } = await post(method, request, signal);
    signal.throwIfAborted();
    if (status === 0 || AWAY.includes(status)) {
      showAway(status === BUSY ? "The server is busy." : "The server is away.");
      await pause(RETRY_MS[attempt] ?? RETRY_MS.at(-1), signal);
      continue;
    }
    showAway(null);
    if (status === 200) return JSON.parse(body);
    if (status !== UNAUTHENTICATED) throw new Error(causeIn(body) ?? `HTTP status ${status}`);
    sessionStorage.setItem("blindhand.token", await askForToken(token() !== null));
  }
}

async function post(method, request, signal) {
  const headers = new Headers({ "Content-Type": "application/json" });
  if (token()) headers.set("Authorization", `Bearer ${token()}`);
  try {
    const body = JSON.stringify(request);
    const response = await fetch(urlOf(method), { method: "POST", headers, body, signal });
    return { status: response.status, body: await response.text() };
  } catch {
    return { status: 0, body: "" };
  }
}

function causeIn(body) {
  try {
    return JSON.parse(body).message;
  } catch {
    return undefined; // a proxy's own error page
  }
}

/** Waits, and then throws if the screen has been left meanwhile. */
export async function pause(/** @type {number} */ ms, /** @type {AbortSignal} */ signal) {
  await new Promise((resolve) => setTimeout(resolve, ms));
  signal.throwIfAborted();
}

/**
 * The services' methods. All of them throw once `signal` is aborted.
 * @returns {import("./types.js").Api}
 */
export function connect(/** @type {AbortSignal} */ signal) {
  const method = (name) => (request) => call(name, request, signal);
  return {
    chooseMove: method("BotService/ChooseMove"),
    hint: method("BotService/Hint"),
    review: method("BotService/Review"),
    listGames: method("RefereeService/ListGames"),
    newGame: method("RefereeService/NewGame"),
    listMoves: method("RefereeService/ListMoves"),
    applyMove: method("RefereeService/ApplyMove"),
    view: method("RefereeService/View"),
  };
}
