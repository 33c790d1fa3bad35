// Changing the service's camera, and giving it a game to referee.

import { attempt, request } from "./api.js";
import { state } from "./state.js";
import { onNews, refresh } from "./stream.js";

let offered = null;

export const cameraOn = () => Boolean(state.camera) && state.camera.status !== "off";

export const hasPicture = () =>
  ["live", "ended"].includes(state.camera?.status) && Boolean(state.camera.image);

/** Where the camera is in the open game, or null if it is not the referee. */
export function refereeing() {
  const round = cameraOn() && state.camera.round;
  return round && round.game === state.game?.id ? round : null;
}

/** Changes the camera. Resolves to true once the page shows the change, or rejects with a Failure. */
export async function tellCamera(method, path, body) {
  await request(method, `/camera${path}`, body);
  await refresh();
  return true;
}

/** The same, but a failure is shown, and it then resolves to nothing. */
export const changeCamera = (method, path, body) => attempt(() => tellCamera(method, path, body));

/** Makes the camera the referee of a game. `players` are the names by seat. */
export const seat = (game, players = "usual") => changeCamera("PUT", "/game", { game: game.id, players });

/**
 * Gives the camera the table's game. A device that shows an older one takes it from no other game.
 * A video is another table.
 */
export function refereeTableGame() {
  const { camera, game, latest } = state;
  if (!game || !latest || latest.phase === "finished" || !cameraOn() || camera.video) return;
  if (!camera.round || (camera.round.game !== latest.id && game.id === latest.id)) return seat(latest);
}

/** A game that was played under the camera takes it up again when it is opened. */
export function takeUpCamera() {
  const game = state.route.screen === "game" && state.game;
  if (!cameraOn() || state.camera.round) offered = null;
  else if (game && game.players.some((each) => each.seat !== null) && offered !== game.id) {
    offered = game.id;
    refereeTableGame();
  }
}

onNews(takeUpCamera);

export const checkNow = () => request("POST", "/camera/check");
