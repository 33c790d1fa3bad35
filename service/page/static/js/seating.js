// Who sits in which seat under the camera, as the camera's screens show it.

import { loadOnce, request } from "./api.js";
import { draftPlayers } from "./draft.js";
import { state } from "./state.js";

/** Those who will sit at the table: the open game's players, or the next game's. */
export const people = () => state.game?.players ?? draftPlayers();

const knownAs = ({ picture, name }) => picture ?? name;

/** The player in each of so many seats, or null. */
export function sitters(room) {
  const seated = people().some((player) => Number.isInteger(player.seat));
  const usual = seated ? [] : usualSitters(room);
  const sitsIn = (seat) => (player) => (seated ? player.seat === seat : knownAs(player) === usual[seat]);
  return Array.from({ length: room }, (_, seat) => people().find(sitsIn(seat)) ?? null);
}

/** Where the service would put players who have no seats yet. */
function usualSitters(room) {
  const query = new URLSearchParams([["room", room], ...people().map((player) => ["who", knownAs(player)])]);
  return loadOnce(`${query} ${state.camera.sitters}`, () => request("GET", `/page/sitters?${query}`)) ?? [];
}
