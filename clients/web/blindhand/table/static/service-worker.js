// Lets the page reload while the server is away. Files come from the server whenever it answers,
// so an upgrade shows at once; the cache only stands in for it.

const CACHE = "blindhand";
const PATIENCE_MS = 3000;

/** Set by the page's own request, so that its modules do not each wait in turn. */
let isAway = false;

addEventListener("fetch", (/** @type {any} */ event) => {
  if (event.request.method === "GET") event.respondWith(answer(event));
});

async function answer(event) {
  const { request } = event;
  const isPage = request.mode === "navigate";
  const cache = await caches.open(CACHE);
  const kept = await cache.match(request, { ignoreSearch: true });
  if (kept && isAway && !isPage) return kept;

  const fresh = await (kept ? promptly(request) : fetch(request));
  if (isPage) isAway = !fresh;
  const isFile = fresh?.ok && fresh.headers.has("etag"); // not /healthz or /metrics
  if (isFile) event.waitUntil(cache.put(request, fresh.clone()));
  return fresh ?? kept;
}

/** The server's answer, or nothing if it is down, hangs, or a proxy answers in its place. */
async function promptly(request) {
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const response = await Promise.race([fetch(request).catch(() => undefined), late]);
  return response?.status < 500 ? response : undefined;
}
