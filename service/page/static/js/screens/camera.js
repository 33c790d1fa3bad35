// Choosing a camera, framing the table, and saying who sits where.

import { attempt, loadOnce, request } from "../api.js";
import { cameraOn, changeCamera, hasPicture, seat, tellCamera } from "../camera-link.js";
import { h } from "../dom.js";
import { PICTURES } from "../draft.js";
import { gameStarter } from "../game-link.js";
import { BROWSER, isFilming, own } from "../own-camera.js";
import { art, busy, face, icon, sign } from "../parts/art.js";
import { advice, button, menu, playerButton, row } from "../parts/controls.js";
import { askFirst, closing, openDialog } from "../parts/dialog.js";
import { film, lensChoice } from "../parts/filming.js";
import { adviceList, liveView } from "../parts/live-view.js";
import { at, chair, middle } from "../parts/picture.js";
import { askToForget, changeProfile } from "../profile.js";
import { people, seats, sitters } from "../seating.js";
import { address, go, state } from "../state.js";
import { t } from "../words.js";

const SAMPLE_PLAYERS = 2;

/** Saves seats, or with DELETE none. After a bump that drops the calibration, so it asks. */
export const saveSeats = (method, body, then) =>
  changeProfile(method, "/seats", body, { loss: "moved_calibration", then });

/** Does it at once if no seats are saved. */
export const askToDropSeats = (action) =>
  state.camera.saved_seats.length ? askToForget("seats", action) : action();

export function cameraScreen() {
  return {
    name: "camera",
    title: t("camera.title"),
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
  const animals = PICTURES.slice(0, SAMPLE_PLAYERS).map((picture) => ({
    picture,
    name: t(`picture.${picture}`),
  }));
  const players = kind === "sample" ? animals : people().map(({ picture, name }) => ({ picture, name }));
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
    cameraOn() && sheetOffer(),
  );
}

function sheetOffer() {
  const offer = [
    h("p.hint", t("calibrate.needless")),
    button("ruler", t("calibrate.title"), address("calibrate")),
  ];
  return h("details", h("summary", t("calibrate.sheet_title")), h("div.stack", offer));
}

function framing() {
  const { status, advice: findings } = state.camera;
  const settled = state.camera.settled && !state.offline;
  const sitting = sitters();
  const chairs = seats().map((polygon, index) => {
    const label = t("seats.label", { number: index + 1, name: sitting[index]?.name ?? t("seats.empty") });
    const picture = sitting[index] ? face(sitting[index]) : icon("plus");
    return chair(label, at(middle(polygon)), { onclick: () => askWhoSits(index) }, picture);
  });
  const tooFew = seats().length < people().length;
  const placeSeats = () => askToDropSeats(() => saveSeats("PUT", { players: people().length }));
  return h(
    "div.stack",
    liveView(seats(), chairs),
    h(
      "div.stack",
      { role: "status" },
      adviceList(findings),
      status === "live" &&
        own.now !== "stalled" &&
        !findings.length &&
        h("p.fine", sign(settled ? "match" : "unsure"), t(settled ? "camera.fine" : "camera.unsettled")),
    ),
    tooFew && seats().length
      ? advice([t("seats.too_few")])
      : h("p.hint", t(tooFew ? "seats.none" : "seats.tap")),
    menu(
      tooFew &&
        button("plus", t("seats.preset", { count: people().length }), placeSeats, {
          class: "go",
          disabled: !hasPicture(),
        }),
      button("seats", t("seats.title"), address("seats")),
    ),
  );
}

function askWhoSits(index) {
  const sit = closing((player) => {
    const sitting = sitters();
    const from = sitting.findIndex((each) => each?.name === player.name);
    if (from >= 0) sitting[from] = sitting[index];
    sitting[index] = player;
    const names = sitting.map((each) => each?.name ?? null);
    if (state.game) seat(state.game, names);
    else changeCamera("PUT", "/sitters", { sitters: sitting.map((each) => each?.picture ?? null) });
  });
  openDialog(() => ({
    title: t("seats.who"),
    body: row(people().map((player) => playerButton(player, sit))),
  }));
}
