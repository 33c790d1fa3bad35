// Checking one photo, with no game.

import { SAMPLES } from "/page/constants.js";
import { attempt, download, isWorking, request } from "../api.js";
import { h } from "../dom.js";
import { busy, saying, sign } from "../parts/art.js";
import { advice, button, menu, option, photoButton } from "../parts/controls.js";
import { openDialog } from "../parts/dialog.js";
import { largePair, smallPair, warningTexts } from "../parts/pair.js";
import { middle, outline, photo, picture } from "../parts/picture.js";
import { sortedWash, washAdvice, washText } from "../parts/wash.js";
import { judgePhoto } from "../photos.js";
import { go, remembered, state } from "../state.js";
import { t } from "../words.js";

const MOODS = { all_match: "match", odd_pair: "odd", unsure: "unsure", no_pairs: "unsure" };

/** The latest photo's report. It outlasts a reload; the photo is not stored. */
const lastReport = remembered("report", null);
/** { file, pairing, shot } for the latest photo. */
let check = null;
let samplesTried = 0;
/** Finding mates would hide a game's odd pair, so the tick outlasts a reload only in the middle of a wash. */
let findMates = location.hash.startsWith("#/check") && lastReport.get()?.pairing === "best";

export function checkPhoto(file) {
  const pairing = findMates ? "best" : "laid";
  const mine = (check = { file, pairing });
  lastReport.set(null);
  go("check", null);
  attempt(async () => {
    mine.shot = await judgePhoto(file, pairing);
    if (check === mine) lastReport.set(mine.shot.report);
  }, "check");
}

/** The samples are laid in pairs. */
function trySample() {
  findMates = false;
  // From the end, which starts with an odd pair: it shows the most.
  const sample = SAMPLES[SAMPLES.length - 1 - (samplesTried++ % SAMPLES.length)];
  attempt(() => request("GET", sample).then(checkPhoto));
}

export function matesOption(then = () => {}) {
  const choose = (on) => {
    findMates = on;
    then();
  };
  return option("checkbox", findMates, choose, "check.mates");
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
  if (isWorking("check")) return { ...screen, step: "waiting", body: busy() };
  const { shot = null, file, pairing } = check ?? {};
  const report = lastReport.get();
  const saveReport = () => download(t("file.bug_report"), "POST", `/bug-report?pairing=${pairing}`, file);
  const extras = h(
    "div.card.extras",
    matesOption(() => report && file && checkPhoto(file)),
    report && file && button("save", t("bug_report"), saveReport, { class: "quiet" }),
  );
  if (!report) {
    const how = t(findMates ? "wash.how" : "check.how");
    return { ...screen, body: [saying(state.problem ? "unsure" : "match", how), photoSources(), extras] };
  }
  const { mood, said, notes, pictures } = (report.pairing === "best" ? ofWash : ofPairs)(report, shot);
  return {
    ...screen,
    step: shot?.key,
    said,
    tune: mood,
    // The buttons come before the pictures, where they are in view and cover nothing.
    body: [
      saying(mood, report.pairing !== "best" && sign(mood), h("strong", said)),
      advice(notes),
      photoSources(),
      pictures,
      extras,
    ],
  };
}

/** A wash's numbers mean nothing without its photo. */
function ofWash(report, shot) {
  const { socks, pairs, warnings } = report;
  if (!socks.length)
    return { mood: "unsure", said: t("wash.none"), notes: [t("wash.how"), ...warningTexts(warnings)] };
  return {
    mood: pairs.length ? "match" : "unsure",
    said: washText(report),
    notes: shot ? washAdvice(report) : [t("wash.gone")],
    pictures: shot && sortedWash(report, shot),
  };
}

function ofPairs(report, shot) {
  const { verdict, pairs, warnings } = report;
  const odd = pairs.filter((pair) => pair.verdict === "odd").length;
  const enlarge = (pair, index) => () =>
    openDialog(() => ({ title: t("pair.number", { number: index + 1 }), body: largePair(pair, shot) }));
  const large = (pair, index) => pair.verdict !== "match" && largePair(pair, shot, enlarge(pair, index));
  const small = (pair, index) => smallPair(pair, shot, index + 1, enlarge(pair, index));
  return {
    mood: MOODS[verdict],
    said: t(`check.${verdict}`, { count: verdict === "odd_pair" ? odd : pairs.length }),
    notes: [...warningTexts(warnings), ...(pairs.length || warnings.length ? [] : [t("check.how")])],
    pictures: h(
      "div.findings",
      h("div.stack", pairs.map(large)),
      shot && h("div.stack", markedPhoto(report, shot), h("div.pairs", pairs.map(small))),
    ),
  };
}

/** Each sock outlined, and each pair's sign between its socks. */
function markedPhoto(report, shot) {
  const sock = (id) => report.socks.find((each) => each.id === id);
  const laid = [...report.pairs, ...report.unpaired.map((id) => ({ socks: [id], verdict: "unsure" }))];
  const outlines = ({ socks, verdict }) => socks.map((id) => outline(sock(id).outline, { class: verdict }));
  const signOf = ({ socks, verdict }) => {
    const [x, y] = middle(socks.map((id) => middle(sock(id).outline)));
    const [left, top, right, bottom] = sock(socks[0]).box;
    const size = 0.45 * Math.max(right - left, bottom - top);
    return h("use.art", { href: `#${verdict}`, x: x - size / 2, y: y - size / 2, width: size, height: size });
  };
  return picture(report.image, photo(shot, t("check.photo")), [laid.map(outlines), laid.map(signOf)]);
}
