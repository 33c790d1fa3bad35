// The decider: the first matching pair wins.

import { refereeing } from "../camera-link.js";
import { h } from "../dom.js";
import { last, player } from "../game-link.js";
import { move } from "../outbox.js";
import { art, heading, saying, sign } from "../parts/art.js";
import { answerButtons, playerButton, row, yesOrNo } from "../parts/controls.js";
import { adviceList, checkButton, liveTable, waitingNote } from "../parts/live-view.js";
import { state } from "../state.js";
import { listed, t } from "../words.js";
import { laidIn } from "./correct.js";
import { doubt } from "./question.js";
import { roundSummary, triedPair } from "./result.js";
import { playerPhoto } from "./upload.js";

const decide = (name) => (verdict) => move("POST", "/decider", { player: name, match: verdict === "match" });

export function deciderScreen() {
  const { decider, rounds } = state.game;
  const tried = last(decider.tries);
  if (decider.waiting_for !== null) return unsureTry(tried);
  const camera = refereeing();
  if (camera?.tied.length) return tie(camera);
  const names = listed(decider.players);
  // The camera tries no pair until the last round's socks are gone.
  const clearing = camera?.stage === "clearing";
  const opening = clearing ? t("result.mix") : t("decider.text", { names });
  // A matching pair can only have failed by not being that player's.
  const said = tried
    ? t(tried.spread?.correct ? "decider.not_theirs" : "decider.wrong", { name: tried.player })
    : opening;
  const heap = art("guide-mix", "heap");
  const note = () => {
    if (clearing) return h("p.fine.spoken", heap, t("decider.next", { names }));
    if (camera) return h("p.fine.spoken", art("hand"), t("decider.lay"));
    return !tried && h("p.fine.spoken", heap, t("result.mix"));
  };
  const finalist = (each) =>
    h(
      "section.card.spread",
      { "data-player": each.index, "aria-label": each.name },
      heading(each, playerPhoto(each, t("count.photo"), camera ? "quiet" : "go")),
      answerButtons(decide(each.name)),
    );
  const watched = () => [
    liveTable(clearing ? null : decider.players),
    adviceList(state.camera.advice),
    checkButton(),
  ];
  return {
    name: "decider",
    title: t("decider.title"),
    step: clearing && !tried ? "clearing" : decider.tries.length,
    said,
    tune: tried ? "odd" : clearing ? "peg" : "call",
    body: [
      saying(tried ? "odd" : "match", tried && sign("odd"), h("strong", said)),
      waitingNote(!tried && "clearing") || note(),
      h(
        "div.findings",
        tried?.spread && h("div.stack", triedPair(tried)),
        camera && h("div.stack", { key: "live" }, watched()),
      ),
      camera && h("p.hint", t("decider.by_hand")),
      h("div.spreads", decider.players.map(player).map(finalist)),
      !tried && roundSummary(last(rounds)),
    ],
  };
}

/** Several pairs appeared between two looks of the camera, or one lies between seats. */
function tie({ tied: names, waiting }) {
  const asked = waiting === "owner" ? "owner" : "first";
  const said = t(`decider.${asked}`, { names: listed(names) });
  const first = ({ name }) => decide(name)("match");
  return {
    name: "tie",
    step: asked,
    title: t(`waiting.${asked}`),
    said,
    tune: "unsure",
    body: [
      saying("unsure", h("strong", said)),
      row(names.map((name) => playerButton(player(name), first))),
      h("div.findings", h("div.stack", liveTable(state.game.decider.players))),
      h("p.hint", t("decider.neither")),
    ],
  };
}

function unsureTry({ player: name, spread }) {
  const find = (...verdicts) => laidIn(spread).find((each) => verdicts.includes(each.verdict));
  // A pair that matches is in doubt only if it may be someone else's.
  // One that does not is in doubt only if another may have been missed.
  const pair = find("match") ?? find("unsure", "stacked") ?? find("odd");
  const asked = { match: "own_pair", odd: "other_pair" }[pair.verdict];
  const [yes, no] = ["match", "odd"].map((verdict) => () => decide(name)(verdict));
  return {
    name: "question",
    title: t(`question.${asked ?? "unsure_pair"}`, { name }),
    step: pair.id,
    tune: "unsure",
    body: [
      doubt(player(name), pair, spread),
      !spread.photo && h("p.hint.spoken", t("question.no_decider_photo", { name })),
      asked
        ? yesOrNo([t("answer.wins", { name }), yes], [t("answer.search_on"), no])
        : answerButtons(decide(name), { class: "onward" }),
      playerPhoto(player(name), t("count.retake")),
    ],
  };
}
