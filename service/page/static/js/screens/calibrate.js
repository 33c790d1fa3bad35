// Calibration with the printed sheet. The camera's state says which step it is at.

import { attempt, isWorking } from "../api.js";
import { cameraOn, tellCamera } from "../camera-link.js";
import { h } from "../dom.js";
import { art, busy, sign } from "../parts/art.js";
import { button, quietButton, row } from "../parts/controls.js";
import { adviceList, liveView } from "../parts/live-view.js";
import { changeProfile } from "../profile.js";
import { address, state } from "../state.js";
import { t } from "../words.js";
import { cameraScreen } from "./camera.js";

// The middle of the table, then each corner.
const MOST_VIEWS = 5;

export function calibrateScreen() {
  if (!cameraOn()) return cameraScreen();
  const { views, advice, measured, stale } = state.camera.calibration;
  const step = views > 0 ? "corners" : measured && !stale ? "done" : "sheet";
  const said = t(`calibrate.${step}`);
  const good = advice.find(({ code }) => code === "good");
  const findings = [good && h("p.fine", sign("match"), t("advice.good", good)), adviceList(advice)];
  const guide = art(step === "done" ? "guide-mount" : `guide-${step}`, "guide");
  return {
    name: "calibrate",
    title: t("calibrate.title"),
    step,
    said,
    body: [
      h(
        "div.beside",
        h("div.stack", liveView(), h("div.stack", { role: "status" }, step !== "sheet" && findings)),
        h("div.card.stack", guide, h("p", said), isWorking("calibrate") ? busy() : row(actions(step))),
      ),
      button("back", t("back"), address("camera")),
    ],
  };
}

function actions(step) {
  const { views, measured } = state.camera.calibration;
  const change = (method, loss) => () =>
    changeProfile(method, "/calibration", undefined, { loss, job: "calibrate" });
  const takeView = () => attempt(() => tellCamera("POST", "/calibration/views"), "calibrate");
  const sheet = (paper) =>
    button("save", paper, `/camera/sheet.pdf?paper=${paper.toLowerCase()}`, { download: t("file.sheet") });
  const another = t("calibrate.another", { count: views, most: MOST_VIEWS });
  const go = { key: "go", class: "go" };
  return [
    step === "done" && button("seats", t("seats.title"), address("seats"), { class: "go" }),
    step !== "corners" && [sheet("A4"), sheet("Letter")],
    step === "sheet" && button("photo", t("calibrate.take"), takeView, go),
    step === "corners" && views < MOST_VIEWS && button("photo", another, takeView),
    step === "corners" && button("tick", t("calibrate.finish"), change("POST", "moved_seats"), go),
    (measured || views > 0) && quietButton("bin", t("calibrate.forget"), change("DELETE", "calibration")),
  ];
}
