// Learning the family's socks, and checking that the box is complete.

import { attempt, isWorking, request } from "../api.js";
import { hasPicture } from "../camera-link.js";
import { h } from "../dom.js";
import { busy, saying } from "../parts/art.js";
import { advice, answerButtons, button, iconButton, menu, photoButton, row } from "../parts/controls.js";
import { askFirst } from "../parts/dialog.js";
import { warningTexts } from "../parts/pair.js";
import { address, state } from "../state.js";
import { onNews } from "../stream.js";
import { t } from "../words.js";

// The largest picture that the service gives of its camera.
const FULL_WIDTH = 4096;

/** The service's last word on what is known, on the last photo that was learnt, and on the box. */
let drawer = null;
let lesson = null;
let box = null;

const work = (job) => attempt(job, "learn");
const fetchDrawer = async () => (drawer = await request("GET", "/known"));

/** What was said of an earlier photo must not pass for the word on one that fails. */
function afresh(job) {
  lesson = box = null;
  work(job);
}

const learn = (file) => afresh(async () => (lesson = drawer = await request("POST", "/known", file)));
const learnFromCamera = () =>
  afresh(async () => learn(await request("GET", `/camera/picture.jpg?width=${FULL_WIDTH}`)));
const checkBox = (file) => afresh(async () => (box = await request("POST", "/known/missing", file)));
const forget = (query) => afresh(async () => (drawer = await request("DELETE", `/known${query}`)));

function answer(id, verdict) {
  work(async () => {
    try {
      drawer = await request("PUT", `/known/questions/${id}`, { yes: verdict === "match" });
      lesson?.added.push(...drawer.added);
    } catch (failure) {
      // Another device has answered it, and this one cannot know what that added.
      if (failure.code === "question_gone") {
        lesson = null;
        await fetchDrawer();
      }
      throw failure;
    }
  });
}

onNews((before) => before.offline && !state.offline && state.route.screen === "learn" && work(fetchDrawer));

const pictures = (socks) => socks.map(({ picture }) => h("img", { src: picture, alt: t("learn.sock") }));

export function learnScreen() {
  const screen = {
    name: "learn",
    title: t("learn.title"),
    onPhoto: learn,
    step: "learn",
    enter: () => afresh(fetchDrawer),
  };
  const done = button("tick", t("done"), address(state.game ? "game" : "home"));
  if (isWorking("learn")) return { ...screen, body: busy() };
  if (!drawer)
    return { ...screen, body: row(button("again", t("retry"), screen.enter, { class: "go" }), done) };
  const [question] = drawer.questions;
  if (question) return { ...screen, controls: question.id, body: [asking(question), done] };
  const pairs = [...new Set(drawer.socks.map((sock) => sock.pair))];
  const forgetAll = () =>
    askFirst(t("learn.forget_all"), t("learn.forget_text"), "bin", t("learn.forget_yes"), () => forget(""));
  return {
    ...screen,
    body: [
      box ? boxNews() : lesson ? lessonNews() : saying("match", t("learn.how")),
      menu(
        photoButton(t("learn.photo"), learn, { capture: false, class: "go" }),
        hasPicture() && button("webcam", t("learn.camera"), learnFromCamera),
        pairs.length > 0 && photoButton(t("box.check"), checkBox, { capture: false }),
      ),
      h("ul.known", pairs.map(knownPair)),
      row(pairs.length > 0 && button("bin", t("learn.forget_all"), forgetAll, { class: "quiet" }), done),
    ],
  };
}

function knownPair(pair, index) {
  const label = t("learn.forget", { number: index + 1 });
  const socks = pictures(drawer.socks.filter((sock) => sock.pair === pair));
  const text = [h("span.cut-outs", socks), t("learn.forget_text")];
  const ask = () => askFirst(label, text, "bin", t("forget.yes"), () => forget(`?id=${pair}`));
  return h("li", { key: pair }, socks, iconButton("bin", label, ask));
}

function asking({ id, kind, socks }) {
  return [
    saying("unsure", t(`learn.${kind}`)),
    h("div.card.cut-outs", pictures(socks)),
    answerButtons((verdict) => answer(id, verdict)),
  ];
}

const counted = (key, count) => (count ? [t(key, { count })] : []);

function lessonNews() {
  const { added, familiar, unusable, warnings } = lesson;
  const news = [...counted("learn.added", added.length / 2), ...counted("learn.familiar", familiar)];
  return [
    news.length ? saying("match", news.join(" ")) : saying("unsure", `${t("learn.none")} ${t("learn.how")}`),
    advice([...counted("learn.unusable", unusable.length / 2), ...warningTexts(warnings)]),
    unusable.length > 0 && h("div.card.cut-outs", pictures(unusable)),
  ];
}

function boxNews() {
  const { missing, strangers, elsewhere, warnings } = box;
  if (warnings.length) return [saying("unsure", t("box.unsure")), advice(warningTexts(warnings))];
  return [
    saying(
      missing.length ? "odd" : "match",
      missing.length ? t("box.missing", { count: missing.length }) : t("box.complete"),
    ),
    missing.length > 0 && h("div.card.cut-outs", pictures(missing)),
    advice([...counted("box.strangers", strangers), ...counted("box.elsewhere", elsewhere)]),
  ];
}
