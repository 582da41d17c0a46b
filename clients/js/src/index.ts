/** blindhand's services and messages. The .proto files' comments are the reference. */

import { type Client, createClient, type Interceptor } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { BotService } from "./generated/blindhand/v1/bot_pb.js";
import { RefereeService } from "./generated/blindhand/v1/referee_pb.js";
import { resilient, stoppable } from "./resilience.js";

export { fromJson, toJson } from "@bufbuild/protobuf";
export { Code, ConnectError } from "@connectrpc/connect";
export * from "./generated/blindhand/v1/books_of_time_pb.js";
export * from "./generated/blindhand/v1/bot_pb.js";
export * from "./generated/blindhand/v1/custom_pb.js";
export * from "./generated/blindhand/v1/game_pb.js";
export * from "./generated/blindhand/v1/go_fish_pb.js";
export * from "./generated/blindhand/v1/house_rules_pb.js";
export * from "./generated/blindhand/v1/quartets_pb.js";
export * from "./generated/blindhand/v1/referee_pb.js";

export interface Blindhand {
  /** Moves, hints and review. */
  bot: Client<typeof BotService>;
  /** The rules, for frontends with none of their own. */
  referee: Client<typeof RefereeService>;
}

export interface ConnectOptions {
  /** The bearer token, if the server asks for one. */
  token?: string;
  /** The deadline of calls that set none. The bot answers in time, with its best move so far. */
  timeoutMs?: number;
  /** How often a call to a server that is busy or out of reach is tried again. Default: 4. */
  retries?: number;
  /** In place of the global one. Node's gives up on a call that is silent for 300 s. */
  fetch?: typeof fetch;
}

/** A client of the server's HTTP port, such as "http://127.0.0.1:8080". It opens nothing yet. */
export function connect(baseUrl: string, options: ConnectOptions = {}): Blindhand {
  const { token, timeoutMs, retries = 4, fetch } = options;
  const plain = createConnectTransport({
    baseUrl,
    fetch,
    interceptors: token ? [bearer(token)] : [],
    // Unlike JSON, it keeps the fields of a newer server's states, which must travel back.
    useBinaryFormat: true,
  });
  const transport = resilient(plain, retries, timeoutMs);
  const bot = createClient(BotService, transport);
  return {
    bot: {
      ...bot,
      streamHint: stoppable(bot.streamHint),
      streamReview: stoppable(bot.streamReview),
    },
    referee: createClient(RefereeService, transport),
  };
}

function bearer(token: string): Interceptor {
  return (next) => (request) => {
    request.header.set("Authorization", `Bearer ${token}`);
    return next(request);
  };
}
