// This device's own camera as the table's: it sends the service one frame at a time.

import { newKey, request } from "./api.js";
import { tellCamera } from "./camera-link.js";
import { remembered, state, update } from "./state.js";
import { nextNews, refresh } from "./stream.js";

export const BROWSER = "browser";
/** A frame that has had no answer by then is given up for the next one. */
export const FRAME_PATIENCE_MS = 5000;

// Asking for more than any camera has gives its full size.
const FULL_SIZE = { width: { ideal: 4096 }, height: { ideal: 2304 } };
const QUALITY = 0.85;
const RETRY_S = 1;
// A picture that stands still for this long is asked for afresh, which wakes an iPhone's after a call.
const REOPEN_MS = 5000;
// Firefox calls a camera that another program holds an AbortError, and other browsers a NotReadableError.
const CAUSES = { NotAllowedError: "refused", AbortError: "busy", NotReadableError: "busy" };
// Levels by which a browser may blur what is read from a canvas, and still give the picture.
const HARMLESS_NOISE = 8;

/** What tells this device from others, for as long as it is the camera. */
const sender = remembered("sender", null);
/** The id of the lens that someone chose. Without one, the browser takes a lens at the back. */
const chosenLens = remembered("lens", null);

/**
 * `now` is "off", "asking", one of `FILMING`, or why it does not film: a key under "filming" in the strings.
 * `lenses` are the device's cameras, known once it has filmed, and `lens` is the id of the one in use.
 */
export const own = { now: "off", lenses: [], lens: null };

const FILMING = ["sending", "turned", "stalled"];
export const isFilming = () => FILMING.includes(own.now);

const video = Object.assign(document.createElement("video"), { muted: true, playsInline: true });
const canvas = document.createElement("canvas");
let awake = null;
let sideways = null;

const isSideways = () => video.videoWidth > video.videoHeight;

function become(now) {
  if (own.now === now) return;
  own.now = now;
  update();
}

/** Makes this device the camera. Rejects with a Failure if the service refuses. */
export async function startOwnCamera() {
  const [stream, name] = [await open(), newKey()];
  if (!stream) return;
  try {
    await tellCamera("PUT", "", { source: BROWSER, sender: name });
  } catch (failure) {
    stopOwnCamera();
    throw failure;
  }
  sender.set(name);
  sideways = null;
  send(stream);
}

export const chooseLens = chosenLens.set;

export function stopOwnCamera(now = "off") {
  release();
  sender.set(null);
  become(now);
}

/** Takes the way that the device is now turned for the right one. */
export const keepTurned = () => (sideways = null);

function release() {
  for (const track of video.srcObject?.getTracks() ?? []) track.stop();
  video.srcObject = null;
  awake?.release();
}

/** Resolves to the camera's stream, or to nothing once the page says why there is none. */
async function open() {
  if (isScrambled()) return stopOwnCamera("scrambled");
  release();
  if (own.now !== "stalled") become("asking");
  const lens = chosenLens.get() ? { deviceId: { exact: chosenLens.get() } } : { facingMode: "environment" };
  let stream;
  try {
    stream = await navigator.mediaDevices.getUserMedia({ video: { ...FULL_SIZE, ...lens } });
  } catch (error) {
    // The chosen lens has been unplugged, or the browser has given it another id.
    if (chosenLens.get() && !CAUSES[error.name]) {
      chooseLens(null);
      return open();
    }
    // The call that stalled the picture may still hold the camera.
    if (own.now === "stalled" && CAUSES[error.name] === "busy")
      return void setTimeout(resumeOwnCamera, REOPEN_MS);
    return stopOwnCamera(CAUSES[error.name] ?? "missing");
  }
  release();
  video.srcObject = stream;
  // A video that does not play shows as stalled.
  await Promise.race([video.play().catch(() => {}), pause(REOPEN_MS)]);
  own.lenses = (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === "videoinput");
  own.lens = stream.getVideoTracks()[0].getSettings().deviceId;
  // eslint-disable-next-line compat/compat -- A browser that will not keep the screen on still films.
  awake = await navigator.wakeLock?.request("screen").catch(() => null);
  return stream;
}

/** Against fingerprinting, Firefox can answer every read of a canvas with random colours. */
function isScrambled() {
  const grey = 128;
  const pen = Object.assign(document.createElement("canvas"), { width: 8, height: 8 }).getContext("2d");
  Object.assign(pen, { fillStyle: `rgb(${grey} ${grey} ${grey})` }).fillRect(0, 0, 8, 8);
  const isWrong = (level, at) => at % 4 < 3 && Math.abs(level - grey) > HARMLESS_NOISE;
  return pen.getImageData(0, 0, 8, 8).data.some(isWrong);
}

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** The next frame is taken only after the reply to the last, so none ever waits in a queue. */
async function send(stream) {
  let moved = performance.now();
  while (video.srcObject === stream) {
    if (!stream.active) return stopOwnCamera("missing");
    const began = performance.now();
    const halted = video.paused || !video.videoWidth || stream.getVideoTracks()[0].muted;
    const stalled = halted || state.camera.status === "frozen";
    if (!stalled) moved = began;
    if (began - moved > REOPEN_MS) return resumeOwnCamera();
    if (!halted) sideways ??= isSideways();
    become(stalled ? "stalled" : sideways === isSideways() ? "sending" : "turned");
    const reply = halted ? {} : await sendFrame();
    if (video.srcObject !== stream) return;
    if (reply.status === 409) return stopOwnCamera(reply.code === "other_sender" ? "replaced" : "off");
    if ([401, 403].includes(reply.status)) return stopOwnCamera("shut_out");
    // The stream may take much longer to notice an outage.
    if (reply.code === "offline" && !state.offline) refresh();
    await pause((reply.interval ?? RETRY_S) * 1000 - (performance.now() - began));
  }
}

/** Resolves to the service's reply, or to the Failure. */
async function sendFrame() {
  Object.assign(canvas, { width: video.videoWidth, height: video.videoHeight });
  canvas.getContext("2d").drawImage(video, 0, 0);
  // Chromium's `toBlob` waits for idle time, and can take longer than the service waits for a frame.
  const frame = await (await fetch(canvas.toDataURL("image/jpeg", QUALITY))).blob();
  const path = `/camera/frames?sender=${sender.get()}`;
  return request("POST", path, frame, { patience: FRAME_PATIENCE_MS }).catch((failure) => failure);
}

/** A hidden page's picture stands still, so it sends none; after a lock or a reload it films again. */
export async function resumeOwnCamera() {
  if (document.hidden) return release();
  while (!state.camera) await nextNews();
  const stream = sender.get() && state.camera.source === BROWSER && (await open());
  if (stream) send(stream);
}

document.addEventListener("visibilitychange", resumeOwnCamera);
