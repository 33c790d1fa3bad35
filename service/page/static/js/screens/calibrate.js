// Calibration with the printed sheet. The camera's state says which step it is at.

import { attempt, isWorking } from "../api.js";
import { tellCamera } from "../camera-link.js";
import { h } from "../dom.js";
import { art, busy, sign } from "../parts/art.js";
import { button, quietButton, row } from "../parts/controls.js";
import { adviceList } from "../parts/live-view.js";
import { changeProfile } from "../profile.js";
import { state } from "../state.js";
import { t } from "../words.js";

// The middle of the table, then each corner.
const MOST_VIEWS = 5;

export function sheetSteps() {
  const { views, advice, measured, stale } = state.camera.calibration;
  const step = views > 0 ? "corners" : measured && !stale ? "done" : "sheet";
  const good = advice.find(({ code }) => code === "good");
  const findings = [good && h("p.fine", sign("match"), t("advice.good", good)), adviceList(advice)];
  const change = (method, loss) => () =>
    changeProfile(method, "/calibration", undefined, { loss, job: "calibrate" });
  const takeView = () => attempt(() => tellCamera("POST", "/calibration/views"), "calibrate");
  const sheet = (paper) =>
    button("save", paper, `/camera/sheet.pdf?paper=${paper.toLowerCase()}`, { download: t("file.sheet") });
  const another = t("calibrate.another", { count: views, most: MOST_VIEWS });
  const go = { key: "go", class: "go" };
  const actions = row(
    step !== "corners" && [sheet("A4"), sheet("Letter")],
    step === "sheet" && button("photo", t("calibrate.take"), takeView, go),
    step === "corners" && views < MOST_VIEWS && button("photo", another, takeView),
    step === "corners" && button("tick", t("calibrate.finish"), change("POST", "moved_seats"), go),
    (measured || views > 0) && quietButton("bin", t("calibrate.forget"), change("DELETE", "calibration")),
  );
  return h(
    "div.stack",
    step === "sheet" && h("p.hint", t("calibrate.needless")),
    art(step === "done" ? "guide-mount" : `guide-${step}`, "guide"),
    h("div.stack", { role: "status" }, h("p", t(`calibrate.${step}`)), step !== "sheet" && findings),
    isWorking("calibrate") ? busy() : actions,
  );
}
