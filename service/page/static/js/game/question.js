// What the camera cannot decide, it asks the table.

import { h } from "../dom.js";
import { player } from "../game-link.js";
import { move } from "../outbox.js";
import { art, face, icon, heading, monster, sign } from "../parts/art.js";
import {
  advice,
  answerButton,
  answerButtons,
  button,
  menu,
  quietButton,
  yesOrNo,
} from "../parts/controls.js";
import { captionLines, explanations, LARGE, socksPicture, warningTexts } from "../parts/pair.js";
import { shotOf } from "../photos.js";
import { state } from "../state.js";
import { t } from "../words.js";
import { findPair, spreadPairs } from "./correct.js";
import { startFixing } from "./grab.js";
import { isAboutPicture } from "./numbers.js";
import { playerPhoto } from "./upload.js";

/** Warnings under which the photo may show other colours than the socks have. */
const MISLEADING_LIGHT = ["uneven_light", "coloured_light", "greyscale", "dark", "glare"];

export function questionScreen(question) {
  const owner = player(question.player);
  const spread = state.game.open_round.spreads[owner.index];
  const pair = findPair(question.pair)?.pair;
  const ask = pair ? aboutPair : isAboutPicture(question) ? wholeCount : shortGrab;
  const values = { name: owner.name, count: spread.pairs.length, target: owner.target };
  return {
    name: "question",
    title: t(`question.${question.kind}`, values),
    step: `${question.player} ${question.kind} ${question.pair}`,
    tune: "unsure",
    body: [
      h("div.stack", { key: question.pair ?? question.kind }, ask(owner, spread, question.kind, pair)),
      advice(warningTexts(spread.warnings.filter(({ code }) => code !== pair?.reason?.code))),
      menu(
        playerPhoto(owner, t("count.retake")),
        question.pair && spread.photo && quietButton("fix", t("result.fix"), startFixing),
      ),
    ],
  };
}

function aboutPair(owner, spread, kind, pair) {
  const rule = (ruling) => move("PUT", `/round/pairs/${pair.id}`, { ruling });
  const justOne = button(art("sock"), t("answer.single"), () => rule("single"), { class: "go" });
  return [
    spread.photo ? doubt(owner, pair, spread) : withoutPhoto(owner),
    h("div.stack.onward", kind === "single" && justOne, answerButtons(rule)),
  ];
}

/** The socks in doubt as they lie, whose they are, and what to look for. */
export function doubt(owner, pair, spread) {
  const misleads = [pair.reason, ...spread.warnings].some((it) => MISLEADING_LIGHT.includes(it?.code));
  const texts = [misleads && t("doubt.real_socks"), ...(pair.verdict === "odd" ? [] : explanations(pair))];
  const picture = socksPicture(pair, shotOf(spread.photo), LARGE, true);
  return h(
    "figure.large-pair.doubt",
    { "data-verdict": "unsure" },
    h("div", { role: "img", "aria-label": t("reveal.title", owner) }, picture),
    face(owner),
    h("figcaption", captionLines(texts)),
  );
}

/** After a restart nothing says which pair is meant, but the socks still lie on the table. */
function withoutPhoto(owner) {
  return h(
    "div.card.stack",
    heading(owner, monster("unsure")),
    h("p.spoken", t("question.no_photo", owner)),
    button("fix", t("hands.count"), startFixing, { class: "go big" }),
  );
}

const confirm = (owner) => () => move("POST", `/round/players/${owner.index}/confirm`);

function pairsCard(spread, ...more) {
  const count = h("small", t("question.pairs", { count: spread.pairs.length }));
  return h("div.card.spread", heading(player(spread.player), count, more), spreadPairs(spread));
}

function wholeCount(owner, spread, kind) {
  const cards = (kind === "grouping" ? state.game.open_round.spreads : [spread]).map((it) => pairsCard(it));
  const yes = t(spread.pairs.length || kind === "grouping" ? "answer.count_these" : "answer.count_none");
  return [h("div.spreads", cards), yesOrNo([yes, confirm(owner)], [t("answer.recount"), startFixing])];
}

function shortGrab(owner, spread) {
  const missing = Array.from({ length: owner.target - spread.pairs.length }, () => art("sock-blank"));
  return [
    h("div.spreads", pairsCard(spread, h("span.missing", missing))),
    h(
      "div.answers.onward",
      answerButton("odd", [art("sock-blank"), sign("odd")], t("answer.short"), confirm(owner)),
      answerButton("match", [art("pair-match"), icon("plus")], t("answer.more"), startFixing),
    ),
  ];
}
