// Making this device the camera, and saying how that goes.

import { attempt, request } from "../api.js";
import { changeCamera } from "../camera-link.js";
import { h } from "../dom.js";
import { chooseLens, isFilming, keepTurned, own, startOwnCamera, stopOwnCamera } from "../own-camera.js";
import { address, state } from "../state.js";
import { t } from "../words.js";
import { icon } from "./art.js";
import { button, iconButton, quietButton, select } from "./controls.js";
import { openDialog } from "./dialog.js";

/** The buttons to tap on each browser's warning, in order. */
const WARNING_TAPS = { iphone: ["details", "visit"], android: ["advanced", "proceed"] };

export const film = () => attempt(isSecureContext ? startOwnCamera : goSecure);

export function lensChoice() {
  const lenses = own.lenses.map(({ deviceId, label }, at) => [deviceId, label || at + 1]);
  const choose = (lens) => {
    chooseLens(lens);
    film();
  };
  return own.now !== "off" && lenses.length > 1 && select(t("filming.lens"), lenses, own.lens, choose);
}

/** Has the service serve HTTPS too. Resolves to its network, with links to the camera's screen. */
export const openSecure = () =>
  request("POST", `/network/secure?${new URLSearchParams({ path: `/${address("camera")}` })}`);

async function goSecure() {
  const { secure_url } = await openSecure();
  const body = () => [warningGuide(), button("next", t("secure.go"), secure_url, { class: "go big onward" })];
  openDialog(() => ({ title: t("secure.title"), body: body() }));
}

/** Small pictures of the warning that each kind of phone shows, with the button to tap lit up. */
export function warningGuide() {
  const screen = (tap, index) =>
    h("li", h("b", index + 1), icon("warning"), h("i"), h("i"), h("mark", t(`secure.${tap}`)));
  const phone = ([kind, taps]) =>
    h("figure", h("figcaption", t(`secure.${kind}`)), h("ol", taps.map(screen)));
  return [h("p", t("secure.text")), h("div.warnings", Object.entries(WARNING_TAPS).map(phone))];
}

export function filmingBar() {
  if (own.now === "off") return null;
  const filming = isFilming();
  const now = filming && state.offline ? "unheard" : own.now;
  const stop = () => {
    stopOwnCamera();
    if (filming && !state.offline) changeCamera("DELETE", "");
  };
  return h(
    "div.filming",
    { role: "status", "data-now": now },
    icon("webcam"),
    h("p", t(`filming.${now}`)),
    now === "turned" && quietButton("tick", t("filming.keep"), keepTurned),
    !filming && own.now !== "asking" && quietButton("again", t("filming.again"), film),
    iconButton("close", t(filming ? "filming.stop" : "dismiss"), stop),
  );
}
