/** Retries, one deadline for all of them, and streams that stop when their reader leaves. */

import { fromBinary } from "@bufbuild/protobuf";
import { BinaryReader } from "@bufbuild/protobuf/wire";
import { DurationSchema, durationMs } from "@bufbuild/protobuf/wkt";
import { type CallOptions, Code, ConnectError, type Transport } from "@connectrpc/connect";

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 2000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** A server keeps nothing between calls, so sending one twice can do no harm. */
export function resilient(plain: Transport, retries: number, usualMs?: number): Transport {
  return {
    unary(method, signal, timeoutMs, header, input, values) {
      const attempts = new Attempts(retries, timeoutMs ?? usualMs, signal);
      return attempts.run((left) => plain.unary(method, signal, left, header, input, values));
    },

    async stream(method, signal, timeoutMs, header, input, values) {
      const requests = await collect(input);
      const attempts = new Attempts(retries, timeoutMs ?? usualMs, signal);
      // A stream's refusal comes in place of its first message. After that, nothing is retried.
      return attempts.run(async (left) => {
        const response = await plain.stream(method, signal, left, header, replay(requests), values);
        const messages = response.message[Symbol.asyncIterator]();
        const first = await messages.next();
        return { ...response, message: resume(first, messages) };
      });
    },
  };
}

/** Makes `break` hang up, which stops the search. Connect's own streams ignore it. */
export function stoppable<I, O>(call: (request: I, options?: CallOptions) => AsyncIterable<O>) {
  return async function* (request: I, options: CallOptions = {}): AsyncIterable<O> {
    const hangUp = new AbortController();
    const signal = AbortSignal.any([hangUp.signal, ...(options.signal ? [options.signal] : [])]);
    const messages = call(request, { ...options, signal })[Symbol.asyncIterator]();
    try {
      for (let next = await messages.next(); !next.done; next = await messages.next()) {
        yield next.value;
      }
    } finally {
      hangUp.abort();
      // Connect clears its deadline's timer only when a read fails.
      await collect({ [Symbol.asyncIterator]: () => messages }).catch(() => {});
    }
  };
}

async function collect<T>(items: AsyncIterable<T>): Promise<T[]> {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

async function* replay<T>(items: T[]): AsyncIterable<T> {
  yield* items;
}

async function* resume<T>(first: IteratorResult<T>, rest: AsyncIterator<T>): AsyncIterable<T> {
  try {
    for (let next = first; !next.done; next = await rest.next()) yield next.value;
  } catch (reason) {
    throw explained(reason);
  }
}

class Attempts {
  private readonly deadline: number;
  private backoffMs = FIRST_PAUSE_MS;

  constructor(
    private retries: number,
    timeoutMs: number | undefined,
    private readonly signal: AbortSignal | undefined,
  ) {
    const isTimed = timeoutMs !== undefined && timeoutMs > 0 && timeoutMs <= LONGEST_TIMER_MS;
    this.deadline = isTimed ? performance.now() + timeoutMs : Number.POSITIVE_INFINITY;
  }

  async run<T>(attempt: (timeoutMs: number | undefined) => Promise<T>): Promise<T> {
    for (;;) {
      const left = Math.max(1, Math.round(this.deadline - performance.now()));
      try {
        return await attempt(Number.isFinite(left) ? left : undefined);
      } catch (reason) {
        await this.pauseAfter(explained(reason));
      }
    }
  }

  /** Throws the error if there is to be no other attempt. */
  private async pauseAfter(error: ConnectError): Promise<void> {
    const askedMs = retryDelayMs(error);
    // The jitter keeps callers that failed together from coming back together.
    const pauseMs = Math.max(askedMs ?? 0, this.backoffMs) * (1 + Math.random() / 2);
    const isPassing = error.code === Code.Unavailable || askedMs !== undefined;
    if (!isPassing || this.retries-- <= 0 || performance.now() + pauseMs >= this.deadline) {
      throw error;
    }
    this.backoffMs = Math.min(2 * this.backoffMs, LONGEST_PAUSE_MS);
    await new Promise<void>((resolve) => {
      const wake = () => {
        clearTimeout(timer);
        this.signal?.removeEventListener("abort", wake);
        resolve(); // after an abort, the next attempt throws at once
      };
      const timer = setTimeout(wake, this.signal?.aborted ? 0 : pauseMs);
      this.signal?.addEventListener("abort", wake);
    });
  }
}

/** Connect calls whatever `fetch` throws Unknown. A TypeError is how it says that it got no answer. */
function explained(reason: unknown): ConnectError {
  const error = ConnectError.from(reason);
  if (error.code !== Code.Unknown || !(error.cause instanceof TypeError)) return error;
  const code = Object(error.cause.cause).code;
  const isNodesLimit = code === "UND_ERR_HEADERS_TIMEOUT" || code === "UND_ERR_BODY_TIMEOUT";
  const [message, newCode] = isNodesLimit
    ? ["Node's fetch waits only 300 s; give `connect` another `fetch`", Code.DeadlineExceeded]
    : [`cannot reach the server: ${error.rawMessage}${code ? ` (${code})` : ""}`, Code.Unavailable];
  return new ConnectError(message, newCode, undefined, undefined, error.cause);
}

/** The delay in a google.rpc.RetryInfo, whose one field is a Duration. */
function retryDelayMs(error: ConnectError): number | undefined {
  for (const detail of error.details) {
    if ("type" in detail && detail.type === "google.rpc.RetryInfo") {
      const reader = new BinaryReader(detail.value);
      if (reader.len === 0) return 0;
      reader.tag();
      return durationMs(fromBinary(DurationSchema, reader.bytes()));
    }
  }
}
