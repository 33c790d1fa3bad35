// Choosing a camera, and framing the table.

import { attempt, loadOnce, request } from "../api.js";
import { cameraOn, changeCamera, seat, tellCamera } from "../camera-link.js";
import { h } from "../dom.js";
import { PICTURES } from "../draft.js";
import { gameStarter } from "../game-link.js";
import { BROWSER, isFilming, own } from "../own-camera.js";
import { art, busy, icon, sign } from "../parts/art.js";
import { button } from "../parts/controls.js";
import { askFirst } from "../parts/dialog.js";
import { film, lensChoice } from "../parts/filming.js";
import { adviceList } from "../parts/live-view.js";
import { people } from "../seating.js";
import { address, go, state } from "../state.js";
import { t } from "../words.js";
import { sheetSteps } from "./calibrate.js";
import { dropChanges, seatsMenu, seatsView } from "./seats.js";

const SAMPLE_PLAYERS = 2;

export function cameraScreen() {
  return {
    name: "camera",
    title: t("camera.title"),
    enter: dropChanges,
    body: [
      h(
        "div.beside",
        cameraOn() ? framing() : h("div.card.stack", art("guide-mount", "guide"), h("p", t("camera.mount"))),
        picker(),
      ),
      button("tick", t("done"), address(state.game ? "game" : "setup"), { class: "go big" }),
    ],
  };
}

/** Calls `then` once it is the camera. `trust` is the fingerprint of a certificate that people have agreed to. */
function choose(source, then, trust) {
  attempt(async () => {
    try {
      await tellCamera("PUT", "", { source, trust });
    } catch (failure) {
      const { fingerprint } = failure.document;
      if (!fingerprint) throw failure;
      return askFirst("trust", "tick", () => choose(source, then, fingerprint), { fingerprint });
    }
    then?.();
  });
}

/** A video shows other people's socks, which must not score into this game. */
function askToWatch(source, kind) {
  const animals = PICTURES.slice(0, SAMPLE_PLAYERS).map((picture) => ({ picture }));
  const named = ({ picture, name = t(`picture.${picture}`) }) => ({ picture, name });
  const players = (kind === "sample" ? animals : people()).map(named);
  const watch = async () => {
    if (!(await changeCamera("PUT", "", { source }))) return;
    const game = await attempt(gameStarter({ players, starter: players[0].name }));
    if (game && (await seat(game, null))) go("game", game.id);
  };
  askFirst("video", "play", watch);
}

function picker() {
  const choices = loadOnce("cameras", () => request("GET", "/cameras"));
  const choice = ({ source, kind, name, image }) => {
    const size = image && h("small", `${image.width} × ${image.height}`);
    const chosen = cameraOn() && state.camera.source === source;
    const text = [kind === "sample" ? t("camera.sample") : name, " ", size];
    const video = kind === "sample" || kind === "file";
    const pick = () => (video && state.game ? askToWatch(source, kind) : choose(source));
    return button(video ? "play" : "webcam", text, pick, { key: source, "aria-pressed": chosen });
  };
  // A stream that was chosen since the list was fetched stays on it, as it does on the service's.
  const { source } = state.camera;
  if (source && choices && !choices.some((each) => each.source === source))
    choices.push({ source, name: source });
  const onsubmit = (event) => {
    event.preventDefault();
    const form = event.target;
    // The address may hold a password, which should not stay on the screen.
    choose(form.elements.address.value.trim(), () => form.reset());
  };
  const field = {
    type: "url",
    name: "address",
    required: true,
    placeholder: "rtsp://…",
    autocomplete: "off",
  };
  return h(
    "section.card.picker",
    h("h2", t("camera.which")),
    button("phone", t("filming.use"), film, { key: "own", "aria-pressed": isFilming() }),
    lensChoice(),
    choices === undefined && busy(t("camera.finding")),
    choices?.filter((each) => each.source !== BROWSER).map(choice),
    button("photo", t("camera.none"), () => changeCamera("DELETE", ""), {
      key: "none",
      "aria-pressed": !cameraOn(),
    }),
    h(
      "details",
      h("summary", t("camera.stream")),
      h(
        "form.stack",
        { onsubmit },
        h("label.field", h("span", t("camera.address")), h("input", field)),
        h("p.hint", t("camera.password")),
        h("button.button", icon("tick"), t("camera.connect")),
      ),
    ),
    cameraOn() && h("details", h("summary", t("calibrate.title")), sheetSteps()),
  );
}

function framing() {
  const { status, advice: findings } = state.camera;
  const settled = state.camera.settled && !state.offline;
  const isFine = status === "live" && own.now !== "stalled" && !findings.length;
  const word = h(
    "p.fine",
    sign(settled ? "match" : "unsure"),
    t(settled ? "camera.fine" : "camera.unsettled"),
  );
  const news = h("div.stack", { role: "status" }, adviceList(findings), isFine && word);
  return h("div.stack", seatsView(), news, seatsMenu());
}
