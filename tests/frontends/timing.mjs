// Times the TypeScript client for timing.py: cases on standard input, and milliseconds out.

import { json } from "node:stream/consumers";
import * as blindhand from "../../clients/js/dist/index.js";

const { bot, referee } = blindhand.connect(process.argv[2]);
const medians = [];
for (const { method, type, request } of await json(process.stdin)) {
  const call = bot[method] ?? referee[method];
  const message = blindhand.fromJson(blindhand[`${type}Schema`], request);
  const taken = [];
  const began = performance.now();
  while (performance.now() - began < (taken.length < 3 ? 100 : 15)) {
    const start = performance.now();
    await call(message);
    taken.push(performance.now() - start);
  }
  medians.push(taken.sort((one, other) => one - other)[taken.length >> 1]);
}
console.log(JSON.stringify(medians));
