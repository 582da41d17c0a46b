// Plays a game between bots over gRPC, from nothing but the .proto files.
// Usage: node play.js [ADDRESS] [GAME]

import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";

const [address = "127.0.0.1:50051", game = "quartetnary"] = process.argv.slice(2);

const definition = loadSync(["blindhand/v1/bot.proto", "blindhand/v1/referee.proto"], {
  includeDirs: [fileURLToPath(new URL("../../../../protos", import.meta.url))],
});
const { BotService, RefereeService } = grpc.loadPackageDefinition(definition).blindhand.v1;
const bot = new BotService(address, grpc.credentials.createInsecure());
const referee = new RefereeService(address, grpc.credentials.createInsecure());
const call = (service, method, request) => promisify(service[method]).call(service, request);

let table = await call(referee, "newGame", { game, players: 2 });
while (!table.over) {
  const view = await call(referee, "view", { state: table.state, seat: table.toMove });
  const { move } = await call(bot, "chooseMove", { state: view.state, level: "LEVEL_EASY" });
  console.log(`Seat ${table.toMove}: ${move.label}`);
  table = await call(referee, "applyMove", { state: table.state, move });
}
console.log(JSON.stringify({ scores: table.scores, winners: table.winners }));
