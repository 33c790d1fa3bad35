// The table plays one game, the `latest`. Starting or resuming one takes every device along.

import { request } from "./api.js";
import { address, go, state, update } from "./state.js";
import { onNews } from "./stream.js";

export const player = (name) => state.game.players.find((each) => each.name === name);

export const last = (list) => list[list.length - 1];

/**
 * Gives a function that starts a game, and resolves to it. The request's key is the game that this device
 * sees now, so all who tap on seeing the same get the one game that was asked for first.
 */
export function gameStarter(options) {
  const { id, version } = state.latest ?? {};
  return () => request("POST", "/games", { ...options, follows: id }, { key: `after ${id} ${version}` });
}

onNews(() => {
  const { game, latest, offline, route } = state;
  if (offline.code === "unknown_game") {
    go("home", null);
    update({ offline: false });
    addEventListener("hashchange", () => update({ problem: { failure: offline } }), { once: true });
  } else if (game?.rematch && latest && latest.id !== game.id) {
    location.replace(address(route.screen, latest.id));
  }
});
