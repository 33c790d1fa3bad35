// What the camera cannot decide, it asks the table.

import { h } from "../dom.js";
import { player } from "../game-link.js";
import { move } from "../outbox.js";
import { art, face, icon, monster, nameOf, sign } from "../parts/art.js";
import { advice, answerButton, answerButtons, button, menu, yesOrNo } from "../parts/controls.js";
import { socksPicture, warningTexts } from "../parts/pair.js";
import { shotOf } from "../photos.js";
import { state } from "../state.js";
import { t } from "../words.js";
import { findPair, spreadPairs } from "./correct.js";
import { startFixing } from "./grab.js";
import { playerPhoto } from "./upload.js";

/** Whether it is in doubt that the picture shows this player's pairs, all of them and no others. */
export const isAboutPicture = ({ kind, pair }) => pair === null && kind !== "short_grab";

export function questionScreen(question) {
  const owner = player(question.player);
  const spread = state.game.open_round.spreads[owner.index];
  const rule = (ruling) => move("PUT", `/round/pairs/${question.pair}`, { ruling });
  const body =
    question.pair === null
      ? (isAboutPicture(question) ? wholeCount : shortGrab)(owner, spread, question.kind)
      : [
          spread.photo ? doubt(owner, findPair(question.pair).pair, spread) : withoutPhoto(owner),
          question.kind === "single" &&
            button(art("sock"), t("answer.single"), () => rule("single"), { class: "go big" }),
          answerButtons(rule),
        ];
  return {
    name: "question",
    title: t(`question.${question.kind}`, {
      name: owner.name,
      count: spread.pairs.length,
      target: owner.target,
    }),
    step: `${question.player} ${question.kind} ${question.pair}`,
    tune: "unsure",
    body: [
      advice(warningTexts(spread.warnings)),
      h("div.stack", { key: question.pair ?? question.kind }, body),
      menu(
        playerPhoto(owner, t("count.retake"), { class: "quiet" }),
        question.pair && spread.photo && button("fix", t("result.fix"), startFixing, { class: "quiet" }),
      ),
    ],
  };
}

/** The socks in doubt, and whose they are. */
export function doubt(owner, pair, spread) {
  return h(
    "div.stage.doubt",
    face(owner),
    h(
      "div.large-pair",
      { "data-verdict": "unsure", role: "img", "aria-label": t("reveal.title", owner) },
      socksPicture(pair, shotOf(spread.photo)),
      sign("unsure"),
    ),
    monster("unsure"),
  );
}

/** After a restart nothing says which pair is meant, but the socks still lie on the table. */
function withoutPhoto(owner) {
  return h(
    "div.card.stack",
    h("div.owner", face(owner), nameOf(owner), monster("unsure")),
    h("p", t("question.no_photo", owner)),
    button("fix", t("hands.count"), startFixing, { class: "go big" }),
  );
}

const confirm = (owner) => () => move("POST", `/round/players/${owner.index}/confirm`);

function wholeCount(owner, spread, kind) {
  const card = (each) =>
    h(
      "div.card.spread",
      h("div.owner", face(player(each.player)), nameOf(player(each.player))),
      h("p", t("question.pairs", { count: each.pairs.length })),
      spreadPairs(each),
    );
  return [
    h("div.spreads", (kind === "grouping" ? state.game.open_round.spreads : [spread]).map(card)),
    yesOrNo([t("answer.right"), confirm(owner)], [t("answer.wrong"), startFixing]),
  ];
}

function shortGrab(owner, spread) {
  const missing = Array.from({ length: Math.max(0, owner.target - spread.pairs.length) }, () =>
    art("sock-blank"),
  );
  return [
    h(
      "div.card.stack",
      h("div.owner", face(owner), h("span.missing", missing), monster("unsure")),
      spreadPairs(spread),
    ),
    h(
      "div.answers",
      answerButton("odd", [art("sock-blank"), sign("odd")], t("answer.short"), confirm(owner)),
      answerButton("match", [art("pair-match"), icon("plus")], t("answer.more"), startFixing),
    ),
  ];
}
