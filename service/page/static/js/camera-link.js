// Keeps `state.camera` in step with the service's camera.

import { attempt, noteAnswer, request } from "./api.js";
import { state, update } from "./state.js";

// Quick enough that a pair count seems live; with no camera it only has to notice one being chosen.
const POLL_MS = 400;
const IDLE_POLL_MS = 3000;

let changes = 0;
let timer = 0;
let seatedIn = null;

export const cameraOn = () => Boolean(state.camera) && state.camera.status !== "off";

export const hasPicture = () => ["live", "ended"].includes(state.camera?.status);

/** Where the camera is in the open game, or null if it is not the referee. */
export function refereeing() {
  const round = cameraOn() && state.camera.round;
  return round && round.game === state.game?.id ? round : null;
}

export async function watchCamera() {
  const [started, version] = [changes, state.game?.version];
  const camera = document.hidden ? null : await request("GET", "/camera").catch(() => null);
  if (!document.hidden) noteAnswer(Boolean(camera));
  if (!camera && state.camera?.settled) update({ camera: { ...state.camera, settled: false } });
  // A reply that set out before a change may be older than what that change returned.
  if (camera && started === changes) receive({ ...camera, gameVersion: version });
  schedule();
}

function schedule() {
  clearTimeout(timer);
  timer = setTimeout(watchCamera, cameraOn() ? POLL_MS : IDLE_POLL_MS);
}

function receive(camera) {
  if (JSON.stringify(camera) !== JSON.stringify(state.camera)) update({ camera });
  const game = state.route.screen === "game" && state.game;
  if (camera.round || !cameraOn()) seatedIn = null;
  // A game that was played under the camera takes it up again when it is opened. A video is another table.
  const played = game && game.phase !== "finished" && game.players.some((each) => each.seat !== null);
  if (played && cameraOn() && !camera.video && !camera.round && seatedIn !== game.id) {
    seatedIn = game.id;
    seat(game);
  }
}

/** Changes the camera. Resolves to its new state, or rejects with a Failure. */
export async function tellCamera(method, path, body) {
  const camera = await request(method, `/camera${path}`, body);
  changes += 1;
  update({ camera });
  schedule();
  return camera;
}

/** The same, but a failure is shown, and it then resolves to nothing. */
export const changeCamera = (method, path, body) => attempt(() => tellCamera(method, path, body));

/** Makes the camera the referee of a game. `players` are the names by seat. */
export const seat = (game, players = usualSeating(game)) =>
  changeCamera("PUT", "/game", { game: game.id, players });

export const refereeThisGame = () => state.game && !state.camera.video && seat(state.game);

/** Null leaves it to the service, which keeps the game's own seats, or says that there are too few. */
function usualSeating({ players }) {
  const room = state.camera.saved_seats.length || players.length;
  if (room < players.length || players.some((each) => each.seat !== null)) return null;
  return seated(players, room).map((each) => each?.name ?? null);
}

/** Who sits in each of so many seats: where they last sat, and those who are new in the free ones. */
export function seated(players, room) {
  const standing = [...players];
  const take = (at) => (at < 0 ? null : (standing.splice(at, 1)[0] ?? null));
  const regular = (_, seat) =>
    take(standing.findIndex((each) => (each.picture ?? each.name) === state.camera.sitters[seat]));
  return Array.from({ length: room }, regular).map((each) => each ?? take(0));
}

/** The outlines of the seats that someone can be given. Outside a game, clusters of socks are no seats. */
export const seats = () =>
  refereeing() ? state.camera.seats.map((each) => each.polygon) : state.camera.saved_seats;

export const checkNow = () => request("POST", "/camera/check");
