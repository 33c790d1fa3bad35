// Keeps `state.game` in step with the service.

import { noteAnswer, request } from "./api.js";
import { go, state, update } from "./state.js";

const RECONNECT_MS = 1500;

let followed = null;
let stream = null;
let timer = 0;

/** Follows one game, or none. */
export function follow(gameId) {
  if (gameId === followed) return;
  followed = gameId;
  update({ game: null, offline: false });
  connect();
}

// A phone that slept may hold a dead stream, and a hidden tab should not hold one of the browser's six.
document.addEventListener("visibilitychange", connect);
addEventListener("online", connect);

// Each connection starts afresh rather than resuming: after a restart the version is the same, but the photos are gone.
function connect() {
  stream?.close();
  clearTimeout(timer);
  if (!followed || document.hidden) return;
  stream = new EventSource(`/games/${followed}/events`);
  stream.onmessage = (message) => receive(JSON.parse(message.data));
  stream.onerror = diagnose;
  stream.addEventListener("deleted", diagnose);
}

async function diagnose() {
  const gameId = followed;
  stream.close();
  const failure = await request("GET", `/games/${gameId}`).then(receive, (error) => error);
  if (gameId !== followed) return;
  if (failure?.status === 404) {
    go("home", null);
    addEventListener("hashchange", () => update({ problem: { failure } }), { once: true });
    return;
  }
  noteAnswer(!failure);
  update({ offline: failure ?? false });
  clearTimeout(timer);
  timer = setTimeout(connect, RECONNECT_MS);
}

export function receive(game) {
  const before = state.game;
  noteAnswer(true);
  if (game.id !== followed || game.version < before?.version) return;
  update({ game, offline: false });
  if (game.rematch && before && game.rematch !== before.rematch) go("game", game.rematch);
}

/** Starts a game, to which every device that shows the last one moves on. Resolves to the game. */
export async function startGame(options, key) {
  const [last] = (await request("GET", "/games?limit=1")).games;
  return request("POST", "/games", { ...options, follows: last?.id }, key);
}

export const player = (name) => state.game.players.find((each) => each.name === name);
