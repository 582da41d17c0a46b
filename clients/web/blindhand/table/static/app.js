// Shows the screen that the address names: the lobby, #play/<game> or #companion/<game>.

import { connect } from "./api.js";
import { redraw } from "./dom.js";
import { GAMES } from "./games/index.js";
import { showLobby } from "./lobby.js";
import { showMatch } from "./match-screen.js";
import { load } from "./storage.js";
import { clearTrouble, showError } from "./trouble.js";

let visit = new AbortController();

async function route() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const [root, tools] = ["screen", "tools"].map((id) => document.getElementById(id));
  for (const part of [root, tools]) redraw(part);
  clearTrouble();

  const api = connect(signal);
  const { games } = await api.listGames({});
  const screen = { root, tools, api, signal };

  const name = location.hash.slice(1);
  const [mode, id] = name.split("/");
  const game = GAMES.find((each) => each.id === id);
  const info = games.find((each) => each.id === id);
  const show = mode === "companion" ? game?.companion?.show : showMatch;
  const saved = game && info && show && load(name);
  document.title = saved ? `${info.name} · blindhand` : "blindhand";
  if (saved) await show(screen, game, info, saved);
  else showLobby(screen, games);
}

addEventListener("hashchange", () => route().catch(showError));
route().catch(showError);
