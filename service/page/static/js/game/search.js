// From the starting call to the grab.

import { attempt } from "../api.js";
import { changeCamera, checkNow, refereeing } from "../camera-link.js";
import { h } from "../dom.js";
import { player } from "../game-link.js";
import { move } from "../outbox.js";
import { art, face, monster } from "../parts/art.js";
import { advice, button, playerButton, row } from "../parts/controls.js";
import { adviceList, liveTable } from "../parts/live-view.js";
import { rulesGuide } from "../screens/rules.js";
import { play, speak } from "../sound.js";
import { state } from "../state.js";
import { t } from "../words.js";
import { askWhoGrabbed, cancelGrab, grab, grabKeys } from "./grab.js";
import { isPhotographer, photographTable } from "./upload.js";

export function searchScreen() {
  const { game } = state;
  const camera = refereeing();
  const starter = player(game.starter);
  const proposed = player(camera?.proposed);
  const shooting = isPhotographer() && !camera;
  const controls = [
    starter ? call(starter) : starterQuestion(),
    starter && shooting && grabAndShoot(),
    (starter || camera) &&
      !shooting &&
      h("button.grab", { type: "button", onclick: askWhoGrabbed }, monster(), h("span", t("grab.button"))),
    proposed &&
      button(face(proposed), t("grab.proposed", proposed), () => grab(proposed.name), {
        key: proposed.name,
        class: "go",
      }),
  ];
  return {
    name: "search",
    title: t("round", game),
    step: `${game.round} ${game.starter}`,
    said: starter ? t("call.starts", starter) : starterText(),
    tune: "peg",
    keys: grabKeys(),
    body: [
      game.socks_out > 0 && h("p.fine", art("sock-blank"), t("socks_out", { count: game.socks_out })),
      camera
        ? h(
            "div.beside",
            h("div.stack", liveTable(), cameraNotes(camera)),
            h(
              "div.stack",
              controls,
              button("webcam", t("camera.check"), () => attempt(checkNow), { class: "quiet" }),
            ),
          )
        : controls,
      game.round === 1 && rulesGuide(),
    ],
  };
}

/** On the device that photographs the table, naming the grabber opens its camera. */
function grabAndShoot() {
  const shoot = (name) => () => {
    grab(name);
    photographTable();
  };
  return h(
    "section.card.asking",
    h("h2", monster(), t("grab.who")),
    row(state.game.players.map((each) => playerButton(each, shoot(each.name)))),
    row(button("close", t("grab.nobody"), shoot(null), { class: "quiet" })),
  );
}

function cameraNotes(camera) {
  return h(
    "div.stack",
    { role: "status" },
    camera.state === "clearing" && advice([t("result.mix")]),
    camera.state === "doubting" && advice([t("camera.doubting")]),
    adviceList(state.camera.advice),
  );
}

function call(starter) {
  const shout = () => {
    play("call");
    speak(t("call"));
  };
  return h(
    "div.saying.call",
    face(starter),
    h(
      "button.bubble",
      { type: "button", onclick: shout },
      h("small", t("call.starts", starter)),
      " ",
      h("strong", t("call")),
    ),
  );
}

// Until someone has taken a peg, the first round's rule holds.
const byFeet = () => state.game.players.every((each) => each.pegs === 0);

const starterText = () => t(byFeet() ? "starter.feet" : "starter.oldest");

export const chooseStarter = ({ name }) => move("PUT", "/starter", { player: name });

export function starterQuestion() {
  return h(
    "section.card.asking",
    h("h2", art(byFeet() ? "foot" : "cake"), starterText()),
    row(state.game.starter_candidates.map((name) => playerButton(player(name), chooseStarter))),
  );
}

export function handsAwayScreen() {
  return {
    name: "hands-away",
    title: t("hands.title"),
    tune: "grab",
    body: h(
      "div.beside",
      h("div.stack", liveTable(), adviceList(state.camera.advice)),
      h(
        "div.card.stack",
        h("div.hands", art("hand"), art("hand")),
        h("p", t("hands.text")),
        row(
          button("webcam", t("camera.check"), () => attempt(checkNow), { class: "go" }),
          button("fix", t("hands.count"), () => changeCamera("DELETE", "/grab")),
          button("back", t("grab.cancel"), cancelGrab, { class: "quiet" }),
        ),
      ),
    ),
  };
}
