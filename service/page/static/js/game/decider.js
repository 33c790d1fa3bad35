// The decider: the first matching pair wins.

import { attempt } from "../api.js";
import { checkNow, refereeing } from "../camera-link.js";
import { h } from "../dom.js";
import { player } from "../game-link.js";
import { move } from "../outbox.js";
import { art, face, nameOf, saying, sign } from "../parts/art.js";
import { answerButtons, button, playerButton, row, yesOrNo } from "../parts/controls.js";
import { adviceList, liveTable } from "../parts/live-view.js";
import { state } from "../state.js";
import { listed, t } from "../words.js";
import { laidIn } from "./correct.js";
import { doubt } from "./question.js";
import { roundSummary, triedPair } from "./result.js";
import { playerPhoto } from "./upload.js";

const decide = (name) => (verdict) => move("POST", "/decider", { player: name, match: verdict === "match" });

export function deciderScreen() {
  const { decider, rounds } = state.game;
  const last = decider.tries.at(-1);
  if (decider.waiting_for !== null) return unsureTry(last);
  const camera = refereeing();
  if (camera?.tied.length) return tie(camera.tied);
  const names = listed(decider.players);
  // The camera tries no pair until the last round's socks are gone.
  const clearing = camera?.stage === "clearing";
  const opening = clearing ? t("result.mix") : t("decider.text", { names });
  // A matching pair can only have failed by not being that player's.
  const said = last
    ? t(last.spread?.correct ? "decider.not_theirs" : "decider.wrong", { name: last.player })
    : opening;
  const heap = art("guide-mix", "heap");
  const note = () => {
    if (clearing) return h("p.fine", heap, t("decider.next", { names }));
    if (camera) return h("p.fine", art("hand"), t("decider.lay"));
    return !last && h("p.fine", heap, t("result.mix"));
  };
  const finalist = (each) =>
    h(
      "section.card.spread",
      { "data-player": each.index, "aria-label": each.name },
      h(
        "div.owner",
        face(each),
        h("h2", nameOf(each)),
        playerPhoto(each, t("count.photo"), { class: camera ? "quiet" : "go" }),
      ),
      answerButtons(decide(each.name)),
    );
  const watched = () =>
    h(
      "div.stack",
      { key: "live" },
      liveTable(clearing ? null : decider.players),
      adviceList(state.camera.advice),
      button("webcam", t("camera.check"), () => attempt(checkNow), { class: "quiet" }),
    );
  return {
    name: "decider",
    title: t("decider.title"),
    step: clearing && !last ? "clearing" : decider.tries.length,
    said,
    tune: last ? "odd" : clearing ? "peg" : "call",
    body: [
      saying(last ? "odd" : "match", last && sign("odd"), h("strong", said)),
      note(),
      h("div.findings", last?.spread && h("div.stack", triedPair(last)), camera && watched()),
      camera && h("p.hint", t("decider.by_hand")),
      h("div.spreads", decider.players.map(player).map(finalist)),
      !last && roundSummary(rounds.at(-1)),
    ],
  };
}

/** Several pairs appeared between two looks of the camera. */
function tie(names) {
  const said = t("decider.tied", { names: listed(names) });
  const first = ({ name }) => decide(name)("match");
  return {
    name: "tie",
    title: t("decider.first"),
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
      !spread.photo && h("p.hint", t("question.no_decider_photo", { name })),
      asked ? yesOrNo([t("answer.yes"), yes], [t("answer.no"), no]) : answerButtons(decide(name)),
      playerPhoto(player(name), t("count.retake"), { class: "quiet" }),
    ],
  };
}
