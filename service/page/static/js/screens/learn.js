// Learning the family's socks, and checking that the box is complete.

import { attempt, request } from "../api.js";
import { hasPicture } from "../camera-link.js";
import { h } from "../dom.js";
import { art, busy, saying } from "../parts/art.js";
import { advice, button, iconButton, menu, photoButton, row } from "../parts/controls.js";
import { askFirst } from "../parts/dialog.js";
import { warningTexts } from "../parts/pair.js";
import { address, state, update } from "../state.js";
import { t } from "../words.js";

// The largest picture that the service gives of its camera.
const FULL_WIDTH = 4096;

/** The service's last word on what is known, on the last photo that was learnt, and on the box. */
let drawer = null;
let lesson = null;
let box = null;
let waiting = false;

function work(job) {
  attempt(async () => {
    waiting = true;
    try {
      await job();
    } finally {
      waiting = false;
      update();
    }
  });
}

const change = (method, path, body) =>
  work(async () => {
    [drawer, box] = [await request(method, `/known${path}`, await body?.()), null];
    if (method === "PUT") lesson?.added.push(...drawer.added);
    else lesson = method === "POST" ? drawer : null;
  });
const learn = (file) => change("POST", "", () => file);
const learnFromCamera = () =>
  change("POST", "", () => request("GET", `/camera/picture.jpg?width=${FULL_WIDTH}`));
const checkBox = (file) => work(async () => (box = await request("POST", "/known/missing", file)));

const pictures = (socks) => socks.map(({ picture }) => h("img", { src: picture, alt: t("learn.sock") }));

export function learnScreen() {
  const screen = {
    name: "learn",
    title: t("learn.title"),
    onPhoto: learn,
    step: "learn",
    enter: () => change("GET", ""),
  };
  if (waiting || !drawer) return { ...screen, body: waiting && busy() };
  const [question] = drawer.questions;
  if (question) return { ...screen, controls: question.id, body: asking(question) };
  const pairs = [...new Set(drawer.socks.map((sock) => sock.pair))];
  const forgetAll = () =>
    askFirst(t("learn.forget_all"), t("learn.forget_text"), "bin", t("learn.forget_yes"), () =>
      change("DELETE", ""),
    );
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
      row(
        pairs.length > 0 && button("bin", t("learn.forget_all"), forgetAll, { class: "quiet" }),
        button("tick", t("done"), address(state.game ? "game" : "home")),
      ),
    ],
  };
}

function knownPair(pair, index) {
  const label = t("learn.forget", { number: index + 1 });
  const forget = () =>
    askFirst(label, t("learn.forget_text"), "bin", t("forget.yes"), () => change("DELETE", `?id=${pair}`));
  return h(
    "li",
    { key: pair },
    pictures(drawer.socks.filter((sock) => sock.pair === pair)),
    iconButton("bin", label, forget),
  );
}

function asking({ id, kind, socks }) {
  const answer = (yes) =>
    button(
      art(yes ? "pair-match" : "pair-odd"),
      t(`answer.${yes ? "match" : "odd"}`),
      () => change("PUT", `/questions/${id}`, () => ({ yes })),
      {
        class: "answer",
        "data-verdict": yes ? "match" : "odd",
      },
    );
  return [
    saying("unsure", t(`learn.${kind}`)),
    h("div.card.cut-outs", pictures(socks)),
    h("div.answers", answer(true), answer(false)),
  ];
}

function lessonNews() {
  const { added, familiar, unusable, warnings } = lesson;
  const count = (key, pairs) => (pairs ? [t(key, { count: pairs })] : []);
  const news = [...count("learn.added", added.length / 2), ...count("learn.familiar", familiar)];
  return [
    news.length ? saying("match", news.join(" ")) : saying("unsure", `${t("learn.none")} ${t("learn.how")}`),
    advice([...count("learn.unusable", unusable.length / 2), ...warningTexts(warnings)]),
    unusable.length > 0 && h("div.card.cut-outs", pictures(unusable)),
  ];
}

function boxNews() {
  const { missing, strangers, warnings } = box;
  if (warnings.length) return [saying("unsure", t("box.unsure")), advice(warningTexts(warnings))];
  return [
    saying(
      missing.length ? "odd" : "match",
      missing.length ? t("box.missing", { count: missing.length }) : t("box.complete"),
    ),
    missing.length > 0 && h("div.card.cut-outs", pictures(missing)),
    strangers > 0 && advice([t("box.strangers", { count: strangers })]),
  ];
}
