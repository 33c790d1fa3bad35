// Checking one photo, with no game.

import { attempt, download, request } from "../api.js";
import { h } from "../dom.js";
import { busy, saying, sign } from "../parts/art.js";
import { advice, button, menu, option, photoButton } from "../parts/controls.js";
import { openDialog } from "../parts/dialog.js";
import { markedPhoto } from "../parts/marked-photo.js";
import { largePair, smallPair, warningTexts } from "../parts/pair.js";
import { sortedWash, washText } from "../parts/wash.js";
import { dropShot, judgePhoto } from "../photos.js";
import { go, remembered, state, update } from "../state.js";
import { t } from "../words.js";

const MOODS = { all_match: "match", odd_pair: "odd", unsure: "unsure", no_pairs: "unsure" };

/** The latest photo's report. It outlasts a reload; the photo is not stored. */
const lastReport = remembered("report", null);
/** { file, pairing, waiting, shot } for the latest photo. */
let check = null;
let samplesTried = 0;
const findMates = remembered("mates", false);

export function checkPhoto(file) {
  const pairing = findMates.get() ? "best" : "laid";
  dropShot(check?.shot);
  const mine = (check = { file, pairing });
  lastReport.set(null);
  go("check", null);
  attempt(async () => {
    mine.waiting = true;
    try {
      mine.shot = await judgePhoto(file, pairing);
      if (check === mine) lastReport.set(mine.shot.report);
    } finally {
      mine.waiting = false;
      update();
    }
  });
}

function trySample() {
  attempt(async () => {
    // From the end, which starts with an odd pair: it shows the most.
    const samples = (await request("GET", "/page/samples")).reverse();
    checkPhoto(await request("GET", samples[samplesTried++ % samples.length]));
  });
}

export function matesOption(then = () => {}) {
  const choose = (on) => {
    findMates.set(on);
    then();
  };
  return option("checkbox", findMates.get(), choose, t("check.mates"), t("check.mates_note"));
}

export function photoSources() {
  return h(
    "div.sources",
    menu(
      photoButton(t("check.take"), checkPhoto, { class: "go touch-only" }),
      photoButton(t("check.choose"), checkPhoto, { capture: false }),
      button("look", t("check.sample"), trySample),
    ),
    h("p.hint.mouse-only", t("check.drop")),
  );
}

export function checkScreen() {
  const screen = { name: "check", title: t("check.title"), onPhoto: checkPhoto };
  if (check?.waiting) return { ...screen, step: "waiting", body: busy() };
  const { shot = null, file, pairing } = check ?? {};
  const report = lastReport.get();
  if (!report)
    return { ...screen, body: [saying(state.problem ? "unsure" : "match", t("check.how")), photoSources()] };
  const { verdict, pairs, warnings } = report;
  const odd = pairs.filter((pair) => pair.verdict === "odd").length;
  const said = t(`check.${verdict}`, { count: verdict === "odd_pair" ? odd : pairs.length });
  const enlarge = (pair, index) => () =>
    openDialog(() => ({ title: t("pair.number", { number: index + 1 }), body: largePair(pair, shot) }));
  const saveReport = () =>
    download("sockcheck-bug-report.zip", "POST", `/bug-report?pairing=${pairing}`, file);
  const extras = h(
    "div.card.extras",
    matesOption(() => file && checkPhoto(file)),
    file && button("save", t("bug_report"), saveReport, { class: "quiet" }),
  );
  const onward = [h("div.onward", photoSources()), extras];
  if (report.pairing === "best")
    return { ...screen, step: shot?.key, said: washText(report), body: [sortedWash(report, shot), onward] };
  return {
    ...screen,
    step: shot?.key,
    said,
    tune: MOODS[verdict],
    body: [
      saying(MOODS[verdict], sign(MOODS[verdict]), h("strong", said)),
      advice(warningTexts(warnings)),
      h(
        "div.findings",
        pairs.some((pair) => pair.verdict !== "match") &&
          h(
            "div.stack",
            pairs.map(
              (pair, index) => pair.verdict !== "match" && largePair(pair, shot, enlarge(pair, index)),
            ),
          ),
        h(
          "div.stack",
          markedPhoto(report, shot, verdictMarks(report)),
          h(
            "div.pairs",
            pairs.map((pair, index) => smallPair(pair, shot, index + 1, enlarge(pair, index))),
          ),
        ),
      ),
      onward,
    ],
  };
}

/** Each sock outlined, and each pair's sign between its socks. */
function verdictMarks(report) {
  const sock = (id) => report.socks.find((each) => each.id === id);
  const marks = [...report.pairs, ...report.unpaired.map((id) => ({ socks: [id], verdict: "unsure" }))];
  const outlines = marks.flatMap(({ socks, verdict }) =>
    socks.map((id) =>
      ["rim", verdict].map((kind) => h("polygon", { class: kind, points: sock(id).outline.join(" ") })),
    ),
  );
  const signs = marks.map(({ socks, verdict }) => {
    const boxes = socks.map((id) => sock(id).box);
    const centre = (axis) =>
      boxes.reduce((sum, box) => sum + box[axis] + box[axis + 2], 0) / boxes.length / 2;
    const size = 0.45 * Math.max(boxes[0][2] - boxes[0][0], boxes[0][3] - boxes[0][1]);
    return h("use.art", {
      href: `#${verdict}`,
      x: centre(0) - size / 2,
      y: centre(1) - size / 2,
      width: size,
      height: size,
    });
  });
  return [outlines, signs];
}
