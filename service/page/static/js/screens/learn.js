// Learning the family's socks, and checking that the box is complete.

import { attempt, isWorking, request } from "../api.js";
import { hasPicture } from "../camera-link.js";
import { h } from "../dom.js";
import { busy, saying } from "../parts/art.js";
import {
  advice,
  answerButtons,
  button,
  iconButton,
  menu,
  photoButton,
  quietButton,
  row,
} from "../parts/controls.js";
import { askFirst, closing, openDialog } from "../parts/dialog.js";
import { warningTexts } from "../parts/pair.js";
import { address, state } from "../state.js";
import { onNews } from "../stream.js";
import { t } from "../words.js";

// The largest picture that the service gives of its camera.
const FULL_WIDTH = 4096;
// As in vision/known/naming.py.
const LONGEST_NAME = 60;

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

const checkBox = (file) => afresh(async () => (box = await request("POST", "/known/missing", file)));
const forget = (query) => afresh(async () => (drawer = await request("DELETE", `/known${query}`)));
// The reply is not shown, as it would undo what is being typed into the next field.
const rename = (pair, name) => attempt(() => request("PUT", `/known/pairs/${pair}`, { name }));
const learnFromCamera = () =>
  afresh(async () => learn(await request("GET", `/camera/picture.jpg?width=${FULL_WIDTH}`)));

/** Once there is a box, only a person knows whether new socks belong in it. */
function learn(file) {
  const boxes = [...new Set(drawer?.socks.map((sock) => sock.box).filter(Boolean))];
  const send = (box) => request("POST", `/known?${new URLSearchParams({ box })}`, file);
  const into = (name) => () => afresh(async () => (lesson = drawer = await send(name)));
  if (!boxes.length) return into("")();
  let number = 1;
  while (boxes.includes(String(number))) number++;
  const choices = () => [
    boxes.map((name) => button("tick", t("learn.add_to_box", { name }), closing(into(name)))),
    button("plus", t("learn.new_box"), closing(into(number))),
  ];
  openDialog(() => ({ title: t("learn.which_box"), body: choices() }));
}

/** How many of the socks with these ids are counted in a box, and not only further pictures. */
const newSocks = (ids) => drawer.socks.filter((sock) => sock.box && ids.includes(sock.id)).length;

function answer({ id }, verdict) {
  work(async () => {
    try {
      drawer = await request("PUT", `/known/questions/${id}`, { yes: verdict === "match" });
      lesson?.added.push(...drawer.added);
      if (lesson && verdict === "match" && !newSocks(drawer.added)) lesson.familiar++;
      box = drawer.check;
    } catch (failure) {
      // Another device has answered it, and this one cannot know what that added.
      if (failure.code === "question_gone") {
        lesson = box = null;
        await fetchDrawer();
      }
      throw failure;
    }
  });
}

addEventListener("hashchange", () => (drawer = null));
onNews((before) => before.offline && !state.offline && state.route.screen === "learn" && work(fetchDrawer));

const picture = ({ picture, name }) => h("img", { src: picture, alt: name || t("learn.sock") });
const cutOuts = (socks) =>
  socks.length > 0 &&
  h(
    "div.card.cut-outs",
    socks.map((sock) => h("figure", picture(sock), h("figcaption", sock.name))),
  );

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
  const [question] = (box ?? drawer).questions;
  if (question) return { ...screen, controls: question.id, body: [asking(question), done] };
  const pairs = [...new Set(drawer.socks.map((sock) => sock.pair))];
  const forgetAll = () => askFirst("forget_all", "bin", () => forget(""));
  return {
    ...screen,
    body: [
      box ? boxNews() : lesson ? lessonNews() : saying("match", t("learn.how")),
      advice(drawer.damaged.map((name) => t("learn.damaged", { name }))),
      menu(
        photoButton(t("learn.photo"), learn, { capture: false, class: "go" }),
        hasPicture() && button("webcam", t("learn.camera"), learnFromCamera),
        pairs.length > 0 && photoButton(t("box.check"), checkBox, { capture: false }),
      ),
      h("ul.known", pairs.map(knownPair)),
      row(pairs.length > 0 && quietButton("bin", t("forget_all.title"), forgetAll), done),
    ],
  };
}

function knownPair(pair, index) {
  const label = t("forget_pair.title", { number: index + 1 });
  const socks = drawer.socks.filter((sock) => sock.pair === pair).slice(0, 2);
  const text = [h("span.cut-outs", socks.map(picture)), t("forget_all.text")];
  const ask = () => askFirst("forget_pair", "bin", () => forget(`?id=${pair}`), { number: index + 1 }, text);
  const field = {
    type: "text",
    value: socks[0].name,
    maxlength: LONGEST_NAME,
    placeholder: t("learn.unnamed"),
    "aria-label": t("learn.name", { number: index + 1 }),
    oninput: ({ target }) => (socks[0].name = target.value),
    onchange: ({ target }) => rename(pair, target.value),
  };
  return h("li", { key: pair }, socks.map(picture), iconButton("bin", label, ask), h("input", field));
}

const asking = (question) => [
  saying("unsure", t(box ? "box.same" : `learn.${question.kind}`)),
  cutOuts(question.socks),
  answerButtons((verdict) => answer(question, verdict), { class: "onward" }),
];

const counted = (key, count) => (count ? [t(key, { count })] : []);

function lessonNews() {
  const { added, familiar, unusable, warnings } = lesson;
  const news = [
    ...counted("learn.added", Math.ceil(newSocks(added) / 2)),
    ...counted("learn.familiar", familiar),
  ];
  return [
    news.length ? saying("match", news.join(" ")) : saying("unsure", `${t("learn.none")} ${t("learn.how")}`),
    advice([...counted("learn.unusable", unusable.length / 2), ...warningTexts(warnings)]),
    cutOuts(unusable),
  ];
}

function boxNews() {
  const { boxes, missing, strangers, elsewhere, warnings } = box;
  const sizes = Object.entries(boxes).map(([name, count]) => t("box.size", { name, count }));
  const headline = (mood, key) => saying(mood, [...sizes, t(key, { count: missing.length })].join(" "));
  if (warnings.length) return [headline("unsure", "box.unsure"), advice(warningTexts(warnings))];
  return [
    missing.length ? headline("odd", "box.missing") : headline("match", "box.complete"),
    cutOuts(missing),
    advice([...counted("box.strangers", strangers), ...counted("box.elsewhere", elsewhere)]),
  ];
}
