// The camera's picture, with the seats drawn on it.

import { attempt, request } from "../api.js";
import { checkNow, refereeing } from "../camera-link.js";
import { h } from "../dom.js";
import { BROWSER, FRAME_PATIENCE_MS } from "../own-camera.js";
import { makeShot } from "../photos.js";
import { state } from "../state.js";
import { known, t } from "../words.js";
import { art, face, icon } from "./art.js";
import { advice, button } from "./controls.js";
import { at, middle, outline, picture } from "./picture.js";

// About six pictures a second look live, and leave the laptop time to judge.
const FRAME_MS = 160;
const OF_A_BROWSER = { lost: "filming.silent", frozen: "filming.frozen" };

const statusText = ({ source, status }) =>
  t((source === BROWSER && OF_A_BROWSER[status]) || `camera.status.${status}`);

/** Says what the camera is waiting for in this game, unless the screen has its own words for that. */
export function waitingNote(...saidAnyway) {
  const waiting = refereeing()?.waiting;
  if (!waiting || saidAnyway.includes(waiting)) return null;
  const isAway = waiting === "camera" && state.camera.status !== "live";
  return advice([isAway ? statusText(state.camera) : t(`waiting.${waiting}`)]);
}

/** `seats` are polygons, of fractions of the picture. `overlay` is placed with `at`. */
export function liveView(seats = [], overlay = null) {
  const size = state.camera.image ?? { width: 16, height: 9 };
  const inPixels = ([x, y]) => [x * size.width, y * size.height];
  const outlines = seats.map((polygon, index) => outline(polygon.map(inPixels), { "data-seat": index }));
  const canvas = h("canvas", { role: "img", "aria-label": t("camera.picture"), mount: showFrames });
  const isAway = state.camera.status !== "live";
  const status = isAway && h("p.status", { role: "status" }, icon("webcam"), statusText(state.camera));
  return picture(size, canvas, outlines, [overlay, status]);
}

/**
 * The live table in a game: who sits where, and how many pairs they have laid. It shows no verdict.
 * With `finalists`, only their seats are marked, and one pair is the target.
 */
export function liveTable(finalists = null) {
  const seats = state.camera.seats.filter((seat) => !finalists || finalists.includes(seat.player));
  const tags = seats.map(({ polygon, player: name, pairs, covered }) => {
    const player = state.game.players.find((each) => each.name === name);
    if (!player) return null;
    const dots = Array.from({ length: Math.max(finalists ? 1 : player.target, pairs) }, (_, index) =>
      h("i", { class: index < pairs && "laid" }),
    );
    const label = t("camera.seat_pairs", { name, count: pairs });
    const props = { key: name, role: "img", "aria-label": label, style: outside(polygon) };
    return h("div.tag", props, face(player), h("span.dots", dots), covered && art("hand"));
  });
  return liveView(
    seats.filter((seat) => seat.player !== null).map((seat) => seat.polygon),
    tags,
  );
}

export const checkButton = (look = "quiet") =>
  button("webcam", t("camera.check"), () => attempt(checkNow), { class: look });

/** Just past the seat's edge that is furthest from the heap, where a tag hides the fewest socks. */
function outside(polygon) {
  const [x, y] = middle(polygon);
  const heights = polygon.map((point) => point[1]);
  const below = y - 0.5 > Math.abs(x - 0.5);
  return { ...at([x, (below ? Math.max : Math.min)(...heights)]), "--outwards": below ? 1 : -1 };
}

/** A camera has its own words for some faults, and shares a photo's for the rest. */
export function adviceList(findings) {
  const text = ({ code, value }) => {
    const isOwn = known(`advice.${code}`) && !(code === "tilted" && value === null);
    return t(`${isOwn ? "advice" : "warning"}.${code}`, { value });
  };
  return advice(findings.filter(({ code }) => code !== "good").map(text));
}

async function showFrames(canvas) {
  while (canvas.isConnected) {
    const pause = new Promise((resolve) => setTimeout(resolve, FRAME_MS));
    if (state.camera.image && !document.hidden) await showFrame(canvas);
    await pause;
  }
}

async function showFrame(canvas) {
  if (state.camera.status !== "live" && canvas.dataset.source === state.camera.source) return;
  // The status says why when there is no picture.
  const jpeg = await request("GET", "/page/frame", undefined, { patience: FRAME_PATIENCE_MS }).catch(
    () => null,
  );
  if (!jpeg?.size) return;
  const { image } = await makeShot(jpeg);
  const { width, height } = image;
  if (width) Object.assign(canvas, { width, height }).getContext("2d").drawImage(image, 0, 0);
  canvas.dataset.source = state.camera.source;
}
