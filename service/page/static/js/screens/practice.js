// The optional trial: can the camera tell these socks apart?

import { attempt, isWorking, request } from "../api.js";
import { cameraOn, checkNow } from "../camera-link.js";
import { h } from "../dom.js";
import { art, busy, saying, sign } from "../parts/art.js";
import { advice, button, menu, photoButton } from "../parts/controls.js";
import { liveView } from "../parts/live-view.js";
import { largePair, warningTexts } from "../parts/pair.js";
import { judgePhoto, makeShot } from "../photos.js";
import { address, state, update } from "../state.js";
import { t } from "../words.js";

const MOODS = { passed: "match", all_match: "odd", all_odd: "odd" };

let shot = null;
/** The shot whose verdicts people have disputed. */
let disputed = null;

addEventListener("hashchange", () => (shot = null));

/** What the report on one true and one odd pair says about the socks. */
function finding({ pairs, warnings }) {
  const verdicts = pairs
    .map((pair) => pair.verdict)
    .sort()
    .join(" ");
  if (warnings.some(({ code }) => code === "stacked")) return "stacked";
  if (pairs.length !== 2) return "count";
  return { "match odd": "passed", "match match": "all_match", "odd odd": "all_odd" }[verdicts] ?? "unsure";
}

function look(take) {
  attempt(async () => {
    shot = null;
    shot = await take();
  }, "practice");
}

async function fromCamera() {
  // In a game the camera keeps its verdicts to itself. That game takes it up again when it is opened.
  if (state.camera.round) await request("DELETE", "/camera/game");
  const { report } = await checkNow();
  return report && makeShot(await request("GET", "/camera/table.jpg"), report);
}

export function practiceScreen() {
  const onPhoto = (file) => look(() => judgePhoto(file));
  const screen = { name: "practice", title: t("practice.title"), onPhoto };
  const onward = address(state.game ? "game" : "setup");
  if (isWorking("practice"))
    return { ...screen, step: "waiting", body: [busy(), button("back", t("back"), onward)] };
  const found = shot && (shot === disputed ? "disputed" : finding(shot.report));
  const dispute = () => {
    disputed = shot;
    update();
  };
  const mood = MOODS[found] ?? "unsure";
  const said = found && t(`practice.${found}`, { count: shot.report.pairs.length });
  const how = h("div.card.stack", art("guide-practice", "guide wide"), found && h("p", t("practice.how")));
  const go = (first) => ({ class: first && "go" });
  return {
    ...screen,
    step: `${shot?.key} ${found}`,
    said,
    tune: found && mood,
    body: [
      found ? saying(mood, sign(mood), h("strong", said)) : h("p.hint", t("practice.how")),
      found && advice(warningTexts(shot.report.warnings)),
      menu(
        found === "passed"
          ? button("close", t("practice.no"), dispute)
          : [
              cameraOn() && button("webcam", t("camera.check"), () => look(fromCamera), go(true)),
              photoButton(t("check.take"), onPhoto, go(!cameraOn())),
              !cameraOn() && photoButton(t("check.choose"), onPhoto, { capture: false }),
            ],
        button(
          "tick",
          t(found && found !== "passed" ? "practice.anyway" : "done"),
          onward,
          go(found === "passed"),
        ),
      ),
      h("div.findings", found && shot.report.pairs.map((pair) => largePair(pair, shot))),
      found !== "passed" && h("div.findings", how, cameraOn() && liveView()),
    ],
  };
}
