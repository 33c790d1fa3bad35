// Photos with their reports. A "shot" is { key, image, report }.

import { attempt, Failure, loadOnce, request } from "./api.js";

// More than the service takes. Such a file is left unread, for the service to refuse.
const TOO_LARGE_BYTES = 100e6;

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
  const image = Object.assign(new Image(), { alt: "" });
  const key = URL.createObjectURL(picture);
  await new Promise((resolve) => Object.assign(image, { onload: resolve, onerror: resolve, src: key }));
  URL.revokeObjectURL(key);
  return { key, image, report };
}

/** Judges a photo outside any game. The service also redraws it, as browsers cannot show every format. */
export async function judgePhoto(file, pairing = "laid") {
  const report = await request("POST", `/verify?pairing=${pairing}`, file);
  return makeShot(await request("POST", "/preview", file), report);
}

/** The shot behind a game's photo links: undefined while it loads, and null if there is none. */
export function shotOf(links) {
  const load = async () => makeShot(await request("GET", links.image), await request("GET", links.report));
  return links ? loadOnce(links.id, load) : null;
}
