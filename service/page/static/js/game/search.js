// From the starting call to the grab.

import { changeCamera, refereeing } from "../camera-link.js";
import { h } from "../dom.js";
import { player } from "../game-link.js";
import { move } from "../outbox.js";
import { art, face, monster } from "../parts/art.js";
import { asking, button, playerButton, row } from "../parts/controls.js";
import { adviceList, checkButton, liveTable, waitingNote } from "../parts/live-view.js";
import { takePhoto } from "../photos.js";
import { rulesGuide } from "../screens/rules.js";
import { play, soundOn, speak } from "../sound.js";
import { state } from "../state.js";
import { t } from "../words.js";
import { askWhoGrabbed, cancelButton, grab, grabbers, grabKeys } from "./grab.js";
import { isPhotographer, photoSender } from "./upload.js";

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
      camera ? h("div.beside", watched(), h("div.stack", controls, checkButton())) : controls,
      game.round === 1 && rulesGuide(),
    ],
  };
}

/** On the device that photographs the table, naming the grabber opens its camera. */
const grabAndShoot = () =>
  asking(
    monster(),
    t("grab.who"),
    grabbers(() => takePhoto(photoSender())),
  );

const watched = (...saidAnyway) =>
  h(
    "div.stack",
    liveTable(),
    h("div.stack", { role: "status" }, waitingNote(...saidAnyway), adviceList(state.camera.advice)),
  );

function call(starter) {
  const shout = () => {
    play("call");
    if (soundOn.get()) speak(t("call"), { interrupt: true });
  };
  const words = [h("small", t("call.starts", starter)), " ", h("strong", t("call"))];
  return h("div.saying.call", face(starter), h("button.bubble", { type: "button", onclick: shout }, words));
}

// Until someone has taken a peg, the first round's rule holds.
const byFeet = () => state.game.players.every((each) => each.pegs === 0);

const starterText = () => t(byFeet() ? "starter.feet" : "starter.oldest");

export const chooseStarter = ({ name }) => move("PUT", "/starter", { player: name });

export function starterQuestion() {
  const candidates = state.game.starter_candidates.map((name) => playerButton(player(name), chooseStarter));
  return asking(art(byFeet() ? "foot" : "cake"), starterText(), row(candidates));
}

export function handsAwayScreen() {
  return {
    name: "hands-away",
    title: t("hands.title"),
    tune: "grab",
    body: h(
      "div.beside",
      watched("hands"),
      h(
        "div.card.stack",
        h("div.hands", art("hand"), art("hand")),
        h("p.spoken", t("hands.text")),
        row(
          checkButton("go"),
          button("fix", t("hands.count"), () => changeCamera("DELETE", "/grab")),
          cancelButton(),
        ),
      ),
    ),
  };
}
