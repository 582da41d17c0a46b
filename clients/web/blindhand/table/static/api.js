// Calls to the server, as plain JSON. It keeps nothing between calls, so any call may be repeated.

import { askForToken, showAway } from "./trouble.js";

const RETRY_MS = [250, 500, 1000, 2000];
const SLOW_MS = 4000;
/** A connection can die without a word. Each attempt is given this much longer than the last. */
const GIVE_UP_MS = 20_000;
/** Connect's codes for the statuses after which a call is sent again. */
const CODES = {
  401: "unauthenticated",
  429: "resource_exhausted",
  502: "unavailable",
  503: "unavailable",
  504: "unavailable",
};
const FRAME_HEAD = 5;
const END_OF_STREAM = 2;

export const token = () => sessionStorage.getItem("blindhand.token");

/** Relative, so that the table also works under a proxy's path. */
export const urlOf = (method) => new URL(`blindhand.v1.${method}`, document.baseURI).href;

/** The server is down, busy or cut off, and the same request may be sent again. */
class Absent extends Error {}

/** Waits after a failed attempt, or throws if there is no point in another. */
async function recover(error, attempt, signal, onAway) {
  signal.throwIfAborted();
  if (error instanceof Absent) {
    showAway(error.message);
    onAway?.();
    return pause(RETRY_MS[attempt] ?? RETRY_MS.at(-1), signal);
  }
  showAway(null);
  if (error.cause !== "unauthenticated") throw error;
  sessionStorage.setItem("blindhand.token", await askForToken(token() !== null));
}

const away = () => Promise.reject(new Absent("The server is away."));

/** Turns one of Connect's errors into ours, without the path of a field, which players never see. */
function errorOf({ code, message }) {
  if (code === "resource_exhausted") return new Absent("The server is busy.");
  if (code === "unavailable") return new Absent("The server is away.");
  return new Error(message.replace(/^[\w.[\]]+: /, ""), { cause: code });
}

/** Waits for as long as the server is away, and throws if it refuses the request. */
async function call(method, request, signal, onAway) {
  const saySlow = () => {
    showAway("The server is slow to answer.");
    onAway?.();
  };
  for (let attempt = 0; ; attempt++) {
    const slow = setTimeout(saySlow, SLOW_MS);
    const limit = AbortSignal.any([signal, AbortSignal.timeout(GIVE_UP_MS * (attempt + 1))]);
    try {
      const response = await send(method, "application/json", JSON.stringify(request), limit);
      const body = await response.text().catch(away);
      signal.throwIfAborted();
      showAway(null);
      return JSON.parse(body);
    } catch (error) {
      clearTimeout(slow);
      await recover(error, attempt, signal, onAway);
    } finally {
      clearTimeout(slow);
    }
  }
}

/** A stream that is cut off starts again from its first message. */
async function* stream(method, request, signal) {
  for (let attempt = 0; ; attempt++) {
    try {
      return yield* streamOnce(method, request, signal);
    } catch (error) {
      await recover(error, attempt, signal);
    }
  }
}

async function send(method, type, body, signal) {
  const headers = new Headers({ "Content-Type": type });
  if (token()) headers.set("Authorization", `Bearer ${token()}`);
  const response = await fetch(urlOf(method), { method: "POST", headers, body, signal }).catch(
    away,
  );
  if (response.ok) return response;
  const told = await response.json().catch(() => ({})); // a proxy's own error page is no JSON
  const message = told.message ?? `HTTP status ${response.status}`;
  throw errorOf({ code: CODES[response.status], message });
}

/** Connect frames each message of a stream with a byte of flags and four of length. */
async function* streamOnce(method, request, signal) {
  const message = new TextEncoder().encode(JSON.stringify(request));
  const head = new DataView(new ArrayBuffer(FRAME_HEAD));
  head.setUint32(1, message.length);
  const response = await send(
    method,
    "application/connect+json",
    new Blob([head, message]),
    signal,
  );
  showAway(null);
  const reader = response.body.getReader();
  let unread = new Blob();
  const take = async (size) => {
    while (unread.size < size) {
      const { value, done } = await reader.read().catch(away);
      if (done) await away();
      unread = new Blob([unread, value]);
    }
    const taken = unread.slice(0, size);
    unread = unread.slice(size);
    return taken;
  };
  for (;;) {
    const frame = new DataView(await (await take(FRAME_HEAD)).arrayBuffer());
    const body = JSON.parse(await (await take(frame.getUint32(1))).text());
    if (body.error) throw errorOf(body.error);
    if (frame.getUint8(0) & END_OF_STREAM) return;
    yield body;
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
