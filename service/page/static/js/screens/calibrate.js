// Calibration, one picture at a time.

import { attempt, isWorking } from "../api.js";
import { cameraOn, tellCamera } from "../camera-link.js";
import { h } from "../dom.js";
import { art, busy, sign } from "../parts/art.js";
import { button, row } from "../parts/controls.js";
import { adviceList, liveView } from "../parts/live-view.js";
import { changeProfile } from "../profile.js";
import { address, state, update } from "../state.js";
import { t } from "../words.js";
import { cameraScreen } from "./camera.js";

// The middle of the table, then each corner.
const MOST_VIEWS = 5;

/** "print", "sheet" or "done". Once a view has been taken, the camera knows the step. */
let step = "print";

export function calibrateScreen() {
  if (!cameraOn()) return cameraScreen();
  const { views, advice } = state.camera.calibration;
  const fits = state.camera.calibration.measured && !state.camera.calibration.stale;
  const now = views > 0 ? "corners" : step === "done" && !fits ? "print" : step;
  return {
    name: "calibrate",
    title: t("calibrate.title"),
    step: now,
    said: t(`calibrate.${now}`),
    body: [
      h(
        "div.beside",
        h("div.stack", liveView(), (now === "corners" || now === "done") && findings(advice)),
        h(
          "div.card.stack",
          art(now === "done" ? "guide-mount" : `guide-${now}`, "guide"),
          h("p", t(`calibrate.${now}`)),
          isWorking("calibrate") ? busy() : row(actions(now)),
        ),
      ),
      button("back", t("back"), address("camera"), { onclick: () => turnTo("print") }),
    ],
  };
}

function findings(advice) {
  const good = advice.find(({ code }) => code === "good");
  const fine = good && h("p.fine", sign("match"), t("advice.good", good));
  return h("div.stack", { role: "status" }, fine, adviceList(advice));
}

function actions(now) {
  const { views, measured, stale } = state.camera.calibration;
  const profile = (method, loss, certain, next) => () =>
    changeProfile(method, "/calibration", undefined, {
      loss,
      certain,
      then: () => turnTo(next),
      job: "calibrate",
    });
  const finish = profile("POST", "moved_seats", stale && state.camera.saved_seats.length > 0, "done");
  const sheet = (paper, text) =>
    button("save", text, `/camera/sheet.pdf?paper=${paper}`, { download: t("file.sheet") });
  const takeView = (text, props) =>
    button("photo", text, () => attempt(() => tellCamera("POST", "/calibration/views"), "calibrate"), props);
  const forget = button(
    "bin",
    t("calibrate.forget"),
    profile("DELETE", "calibration", views === 0, "print"),
    {
      key: "forget",
      class: "quiet",
    },
  );
  const go = { key: "go", class: "go" };
  switch (now) {
    case "print":
      return [
        sheet("a4", "A4"),
        sheet("letter", "Letter"),
        button("next", t("calibrate.printed"), () => turnTo("sheet"), go),
        measured && forget,
      ];
    case "sheet":
      return takeView(t("calibrate.take"), go);
    case "corners":
      return [
        views < MOST_VIEWS && takeView(t("calibrate.another", { count: views, most: MOST_VIEWS })),
        button("tick", t("calibrate.finish"), finish, go),
        forget,
      ];
    default:
      return button("seats", t("seats.title"), address("seats"), {
        class: "go",
        onclick: () => turnTo("print"),
      });
  }
}

function turnTo(next) {
  step = next;
  update();
}
