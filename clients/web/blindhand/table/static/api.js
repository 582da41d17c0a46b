// Calls to the server, as plain JSON. It keeps nothing between calls, so any call may be repeated.

import { askForToken, showAway } from "./trouble.js";

const RETRY_MS = [250, 500, 1000, 2000];
const SLOW_MS = 4000;
/** A connection can die without a word. Each attempt is given this much longer than the last. */
const GIVE_UP_MS = 20_000;
const BUSY = 429;
const AWAY = [BUSY, 502, 503, 504];
const UNAUTHENTICATED = 401;
const FRAME_HEAD = 5;
const END_OF_STREAM = 2;

export const token = () => sessionStorage.getItem("blindhand.token");

/** Relative, so that the table also works under a proxy's path. */
export const urlOf = (method) => new URL(`blindhand.v1.${method}`, document.baseURI).href;

/** Waits for as long as the server is away, and throws if it refuses the request. */
async function call(method, request, signal, onAway) {
  const sayAway = (cause) => {
    showAway(cause);
    onAway?.();
  };
  for (let attempt = 0; ; attempt++) {
    const slow = setTimeout(sayAway, SLOW_MS, "The server is slow to answer.");
    const limit = AbortSignal.any([signal, AbortSignal.timeout(GIVE_UP_MS * (attempt + 1))]);
    const { status, body } = await post(method, request, limit);
    clearTimeout(slow);
    signal.throwIfAborted();
    if (status === 0 || AWAY.includes(status)) {
      sayAway(status === BUSY ? "The server is busy." : "The server is away.");
      await pause(RETRY_MS[attempt] ?? RETRY_MS.at(-1), signal);
      continue;
    }
    showAway(null);
    if (status === 200) return JSON.parse(body);
    if (status !== UNAUTHENTICATED) throw new Error(causeIn(body) ?? `HTTP status ${status}`);
    sessionStorage.setItem("blindhand.token", await askForToken(token() !== null));
  }
}

function send(method, type, body, signal) {
  const headers = new Headers({ "Content-Type": type });
  if (token()) headers.set("Authorization", `Bearer ${token()}`);
  return fetch(urlOf(method), { method: "POST", headers, body, signal });
}

async function post(method, request, signal) {
  try {
    const response = await send(method, "application/json", JSON.stringify(request), signal);
    return { status: response.status, body: await response.text() };
  } catch {
    return { status: 0, body: "" };
  }
}

/** Connect frames each message of a stream with a byte of flags and four of length. */
async function* stream(method, request, signal) {
  const message = new TextEncoder().encode(JSON.stringify(request));
  const head = new DataView(new ArrayBuffer(FRAME_HEAD));
  head.setUint32(1, message.length);
  const response = await send(
    method,
    "application/connect+json",
    new Blob([head, message]),
    signal,
  );
  if (!response.ok) throw new Error(`HTTP status ${response.status}`);
  const reader = response.body.getReader();
  let unread = new Blob();
  const take = async (size) => {
    while (unread.size < size) {
      const { value, done } = await reader.read();
      if (done) throw new Error("the server hung up");
      unread = new Blob([unread, value]);
    }
    const taken = unread.slice(0, size);
    unread = unread.slice(size);
    return taken;
  };
  for (;;) {
    const frame = new DataView(await (await take(FRAME_HEAD)).arrayBuffer());
    const body = JSON.parse(await (await take(frame.getUint32(1))).text());
    if (body.error) throw new Error(body.error.message);
    if (frame.getUint8(0) & END_OF_STREAM) return;
    yield body;
  }
}

/** The error's message, without the path of the field, which means nothing to a player. */
function causeIn(body) {
  try {
    return JSON.parse(body).message.replace(/^[\w.[\]]+: /, "");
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
 * @param {AbortSignal} signal
 * @param {() => void} [onAway] Told when a call has to wait for the server.
 * @returns {import("./types.js").Api}
 */
export function connect(signal, onAway) {
  const method = (name) => (request) => call(name, request, signal, onAway);
  return {
    chooseMove: method("BotService/ChooseMove"),
    hint: method("BotService/Hint"),
    streamReview: (request) => stream("BotService/StreamReview", request, signal),
    listGames: method("RefereeService/ListGames"),
    newGame: method("RefereeService/NewGame"),
    listMoves: method("RefereeService/ListMoves"),
    applyMove: method("RefereeService/ApplyMove"),
    view: method("RefereeService/View"),
  };
}
