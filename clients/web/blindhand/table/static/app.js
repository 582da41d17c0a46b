// Shows the screen that the address names: the lobby, #play/<game> or #companion/<game>.

import { connect } from "./api.js";
import { redraw } from "./dom.js";
import { ignoreDoubleClicks } from "./double-clicks.js";
import { gameFor } from "./games/index.js";
import { showLobby } from "./lobby.js";
import { showMatch } from "./match-screen.js";
import { keepFiles, listGames } from "./offline.js";
import { load, saver } from "./storage.js";
import { clearTrouble, showError, showNotice } from "./trouble.js";

let visit = new AbortController();

async function route() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const [root, tools] = ["screen", "tools"].map((id) => document.getElementById(id));
  for (const part of [root, tools]) redraw(part);
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  clearTrouble();

  const infos = await listGames(signal);
  const name = location.hash.slice(1);
  const [mode, id] = name.split("/");
  const info = infos.find((each) => each.id === id);
  const game = info && gameFor(info);
  const show = mode === "companion" ? game?.companion?.show : showMatch;
  const saved = game && show && load(name);
  document.title = saved ? `${info.name} · blindhand` : "blindhand";

  const screen = { root, tools, api: connect(signal), signal, open };
  if (!saved) return showLobby(screen, infos);
  await show({ ...screen, save: saver(name, signal, followOtherTab) }, game, info, saved);
}

function open(name) {
  if (location.hash === `#${name}`) route().catch(showError);
  else location.hash = name;
}

function followOtherTab() {
  route().catch(showError);
  const dismiss = showNotice("This game has gone on in another tab, and this one has caught up.");
  const screen = document.getElementById("screen");
  for (const deed of ["click", "keydown"]) screen.addEventListener(deed, dismiss, { once: true });
}

ignoreDoubleClicks();
addEventListener("hashchange", () => route().catch(showError));
addEventListener("load", keepFiles);
route().catch(showError);
