// Starts the page, follows its address, and draws the screen that belongs to it.

import { refereeTableGame } from "./camera-link.js";
import { h, render } from "./dom.js";
import { gameScreen } from "./game/moment.js";
import { resumeOwnCamera } from "./own-camera.js";
import { dialog } from "./parts/dialog.js";
import { filmingBar } from "./parts/filming.js";
import { problemBar } from "./parts/problem.js";
import { toolbar } from "./parts/toolbar.js";
import { readPhoto } from "./photos.js";
import { cameraScreen } from "./screens/camera.js";
import { checkScreen } from "./screens/check.js";
import { homeScreen } from "./screens/home.js";
import { learnScreen } from "./screens/learn.js";
import { practiceScreen } from "./screens/practice.js";
import { rulesScreen } from "./screens/rules.js";
import { setupScreen } from "./screens/setup.js";
import { play, readAloud } from "./sound.js";
import { onChange, state, update } from "./state.js";
import { refresh } from "./stream.js";
import { rest } from "./taps.js";
import { language, t } from "./words.js";

/**
 * A screen returns { name, title, body } and may add:
 * `step`, which tells one moment of it from the next; `controls`, which does so for its buttons, if
 * they change at other times; `above`, shown over the title; `tune` and `said`, for the ears; `enter`,
 * called when the moment begins; `keys`, what plain keys do; and `onPhoto`, which gets a photo that is
 * dropped or pasted.
 */
const SCREENS = {
  home: homeScreen,
  check: checkScreen,
  setup: setupScreen,
  camera: cameraScreen,
  practice: practiceScreen,
  learn: learnScreen,
  rules: rulesScreen,
  game: gameScreen,
};

// Below this height, the toolbar and the clothes-line would fill half of the window.
const SIDEWAYS_PHONE_PX = 480;

let shown = null;
/** The screen as it was when its present moment began. */
let moment = null;
let tappable = [];

function readAddress() {
  const [, screen, id] = location.hash.split("/");
  const gameId = /^\w+$/.test(id ?? "") ? id : null;
  const valid = Object.keys(SCREENS).includes(screen) && (gameId || screen !== "game");
  const [before, route] = [state.route, valid ? { screen, gameId } : { screen: "home", gameId: null }];
  update({ route, dialog: null, problem: null });
  if (route.gameId !== before?.gameId) {
    update({ game: null });
    refresh();
  }
  refereeTableGame();
}

function draw() {
  const before = shown;
  const loading = !state.camera || (state.route.gameId && !state.game);
  const screen = loading ? { name: "loading", title: t("loading") } : SCREENS[state.route.screen]();
  const isNew = screen.name !== before?.name;
  // A dialog belongs to the moment in which it was opened, which another device may have ended.
  if (isNew && !state.dialog?.lasting) state.dialog = null;
  shown = screen;
  render(
    document.getElementById("app"),
    toolbar(),
    filmingBar(),
    screen.above,
    h(
      "main",
      { key: screen.name, "data-screen": screen.name },
      h("h1", { tabindex: -1 }, screen.title),
      screen.body,
    ),
    !state.dialog && problemBar(),
    dialog(),
  );
  const now = [screen.name, screen.controls ?? screen.step, state.dialog];
  if (tappable.length && now.some((part, at) => part !== tappable[at])) rest();
  if (state.camera) tappable = now;
  document.documentElement.lang = language();
  document.title = screen.name === "home" ? screen.title : `${screen.title} · sockcheck`;
  if (isNew && before) {
    scrollTo(0, innerHeight < SIDEWAYS_PHONE_PX ? document.querySelector("main").offsetTop : 0);
    if (!state.dialog) document.querySelector("h1").focus({ preventScroll: true });
  }
  if (isNew || screen.step !== before.step) begin(screen, isNew);
  if (state.dialog) readAloud(state.dialog, document.querySelector("dialog"));
  else readAloud(moment, document.getElementById("app"), !loading && (screen.said ?? screen.title));
}

function begin(screen, titleHasFocus) {
  moment = screen;
  document.getElementById("announcer").textContent = screen.said ?? (titleHasFocus ? "" : screen.title);
  play(screen.tune);
  screen.enter?.();
}

function receivePhoto(event, files) {
  if (!files?.length) return;
  event.preventDefault();
  if (!state.dialog && shown?.onPhoto) readPhoto(files[0], shown.onPhoto);
}

addEventListener("hashchange", readAddress);
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => receivePhoto(event, event.dataTransfer.files));
addEventListener("paste", (event) => receivePhoto(event, event.clipboardData?.files));
addEventListener("keydown", (event) => {
  const elsewhere = event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select");
  if (!elsewhere && !event.repeat) (state.dialog?.describe() ?? shown)?.keys?.[event.key]?.();
});

document.getElementById("too-old").remove();
onChange(draw);
readAddress();
resumeOwnCamera();
