// Photos with their reports. A "shot" is { key, image, report }.

import { attempt, Failure, request } from "./api.js";
import { update } from "./state.js";

// Two rounds of six players' photos.
const SHOTS_KEPT = 12;

// More than the service takes. Such a file is left unread, for the service to refuse.
const TOO_LARGE_BYTES = 100e6;

const shots = new Map();

/** Reads a file as soon as it is chosen. One from Android's cloud picker can change, and is then unreadable. */
export function readPhoto(file, onPhoto) {
  if (file.size > TOO_LARGE_BYTES) return onPhoto(file);
  const refuse = () => Promise.reject(new Failure("unreadable", 422));
  new Response(file).arrayBuffer().then(
    (bytes) => onPhoto(new Blob([bytes])),
    () => attempt(refuse),
  );
}

/**
 * Opens the phone's own camera, which needs no HTTPS, or with `capture` false its photos. The field lies
 * outside the screen, which may change while the camera is open.
 */
export function takePhoto(onPhoto, capture = true) {
  const input = document.getElementById("photo");
  if (capture) input.setAttribute("capture", "environment");
  else input.removeAttribute("capture");
  // Otherwise the same file could not be chosen a second time.
  input.value = "";
  input.onchange = () => input.files[0] && readPhoto(input.files[0], onPhoto);
  input.click();
}

export async function makeShot(picture, report) {
  const image = new Image();
  const key = URL.createObjectURL(picture);
  await new Promise((resolve) => Object.assign(image, { onload: resolve, onerror: resolve, src: key }));
  return { key, image, report };
}

export const dropShot = (shot) => shot && URL.revokeObjectURL(shot.key);

/** Judges a photo outside any game. The service also redraws it, as browsers cannot show every format. */
export async function judgePhoto(file, pairing = "laid") {
  const report = await request("POST", `/verify?pairing=${pairing}`, file);
  return makeShot(await request("POST", "/preview", file), report);
}

/** The shot behind a game's photo links: undefined while it loads, and null if there is none. */
export function shotOf(links) {
  if (!links) return null;
  if (!shots.has(links.id)) load(links);
  return shots.get(links.id);
}

async function load({ id, image, report }) {
  shots.set(id, undefined);
  for (const old of [...shots.keys()].slice(0, -SHOTS_KEPT)) {
    dropShot(shots.get(old));
    shots.delete(old);
  }
  try {
    shots.set(id, await makeShot(...(await Promise.all([request("GET", image), request("GET", report)]))));
  } catch {
    shots.set(id, null);
    // A phone that lost the Wi-Fi for a moment asks again when it is next looked at.
    for (const event of ["online", "click"])
      addEventListener(event, () => shots.get(id) || shots.delete(id), { once: true });
  }
  update();
}
