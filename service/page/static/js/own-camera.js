// This device's own camera as the table's: it sends the service one frame at a time.

import { newKey, request } from "./api.js";
import { tellCamera } from "./camera-link.js";
import { remembered, state, update } from "./state.js";

export const BROWSER = "browser";

// Asking for more than any camera has gives its full size.
const WANTED = { video: { facingMode: "environment", width: { ideal: 4096 }, height: { ideal: 2304 } } };
const QUALITY = 0.85;
const RETRY_S = 1;

/** What tells this device from others, for as long as it is the camera. */
const sender = remembered("sender", null);

/** `now` is "off", "asking", "sending", "turned", "refused", "missing" or "replaced". */
export const own = { now: "off" };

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

/** Resolves to whether this device has become the camera. Rejects with a Failure if the service refuses. */
export async function startOwnCamera() {
  const [stream, name] = [await open(), newKey()];
  if (!stream) return false;
  try {
    await tellCamera("PUT", "", { source: BROWSER, sender: name });
  } catch (failure) {
    stopOwnCamera();
    throw failure;
  }
  sender.set(name);
  sideways = null;
  send(stream);
  return true;
}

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

async function open() {
  release();
  become("asking");
  try {
    const stream = await navigator.mediaDevices.getUserMedia(WANTED);
    release();
    video.srcObject = stream;
    await video.play();
    // A browser that will not keep the screen on still films.
    awake = await navigator.wakeLock?.request("screen").catch(() => null);
    return stream;
  } catch (error) {
    if (error.name !== "AbortError") stopOwnCamera(error.name === "NotAllowedError" ? "refused" : "missing");
    return null;
  }
}

/** The next frame is taken only after the reply to the last, so none ever waits in a queue. */
async function send(stream) {
  while (video.srcObject === stream) {
    if (!stream.active) return stopOwnCamera("missing");
    sideways ??= isSideways();
    become(sideways === isSideways() ? "sending" : "turned");
    const began = performance.now();
    const path = `/camera/frames?sender=${sender.get()}`;
    const reply = await request("POST", path, await frame()).catch((failure) => failure);
    if (video.srcObject !== stream) return;
    if (reply.status === 409) return stopOwnCamera(reply.code === "other_sender" ? "replaced" : "off");
    const rest = (reply.interval ?? RETRY_S) * 1000 - (performance.now() - began);
    await new Promise((resolve) => setTimeout(resolve, rest));
  }
}

function frame() {
  Object.assign(canvas, { width: video.videoWidth, height: video.videoHeight });
  canvas.getContext("2d").drawImage(video, 0, 0);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", QUALITY));
}

/** A hidden page's picture stands still, so it sends none; after a lock or a reload it films again. */
export async function resumeOwnCamera() {
  if (document.hidden) return release();
  const stream = sender.get() && state.camera?.source === BROWSER && (await open());
  if (stream) send(stream);
}

document.addEventListener("visibilitychange", resumeOwnCamera);
