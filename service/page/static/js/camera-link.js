// Changing the service's camera, and giving it a game to referee.

import { attempt, request } from "./api.js";
import { state } from "./state.js";
import { onNews, refresh } from "./stream.js";

let offered = null;

export const cameraOn = () => Boolean(state.camera) && state.camera.status !== "off";

export const hasPicture = () =>
  ["live", "ended"].includes(state.camera?.status) && Boolean(state.camera.image);

/** Without saved seats there is room for any number. */
export const hasRoomFor = (players) => (state.camera.saved_seats.length || Infinity) >= players.length;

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
 * Gives the camera the table's game, once for each camera and set of seats. A device that shows an older game
 * does so only while the camera is being set up on it, and takes it from no other game. A video is another
 * table, and is given a game only by those who start one.
 */
export function refereeTableGame() {
  const { camera, game, latest, route } = state;
  const isAtTable =
    game && latest && latest.phase !== "finished" && ["game", "camera"].includes(route.screen);
  const isReady = isAtTable && cameraOn() && !camera.video && hasRoomFor(latest.players);
  const isWanted =
    isReady && (game.id === latest.id ? !refereeing() : route.screen === "camera" && !camera.round);
  const offer = isWanted && `${latest.id} ${camera.source} ${camera.saved_seats.length}`;
  if (offer && offer !== offered) seat(latest);
  offered = offer;
}

onNews(refereeTableGame);

export const checkNow = () => request("POST", "/camera/check");
