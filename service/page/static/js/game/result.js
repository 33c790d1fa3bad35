// Who took a peg and why, and in the end who won.

import { attempt, newKey, request } from "../api.js";
import { refereeing, seat } from "../camera-link.js";
import { h } from "../dom.js";
import { last, player } from "../game-link.js";
import { move } from "../outbox.js";
import { art, face, heading, monster, sign } from "../parts/art.js";
import { button, quietButton, row } from "../parts/controls.js";
import { waitingNote } from "../parts/live-view.js";
import { largePair } from "../parts/pair.js";
import { shotOf } from "../photos.js";
import { address, state } from "../state.js";
import { listed, t } from "../words.js";
import { bugReportButton, examine, spreadPairs } from "./correct.js";
import { chooseStarter, starterQuestion } from "./search.js";

const CONFETTI = ["sock", "sock-odd", "sock-rose"];
const CONFETTI_PIECES = 18;

export function resultScreen(round) {
  const starter = player(state.game.starter);
  const takers = [...new Set(round.awards.map((award) => award.player))];
  const taker = (name) => h("div", face(player(name)), pegsOf(name, round));
  return {
    name: "result",
    title: takers.length
      ? t("result.title", { names: listed(takers), count: round.awards.length })
      : t("result.no_peg"),
    step: state.game.version,
    said: reasons(round),
    tune: takers.length ? "peg" : "odd",
    body: [
      takers.length > 0 && h("div.takers", takers.map(taker)),
      !starter && starterQuestion(),
      waitingNote("clearing"),
      roundSummary(round),
      h(
        "p.fine.spoken",
        art("guide-mix", "heap"),
        t("result.mix"),
        state.game.one_sock_less && ` ${t("result.one_less")}`,
      ),
      starter &&
        button(face(starter), t("result.next"), () => chooseStarter(starter), { class: "go big onward" }),
      quietButton("fix", t("result.fix"), () => move("POST", "/undo")),
    ],
  };
}

const pegsOf = (name, { awards }) =>
  awards.filter((award) => award.player === name).map(() => art("peg", "peg won"));

function reasons({ grabber, grab, count, awards, spreads }) {
  const { correct, odd } = spreads.find((spread) => spread.player === grabber) ?? {};
  const pairs = { good: correct, odd, short: player(grabber)?.target }[grab];
  const ofGrab = t(`reason.${grab}`, { name: grabber, count: pairs, correct });
  if (count === "skipped") return ofGrab;
  const leaders = awards.filter((award) => award.reason === "count");
  const names = leaders.map((award) => award.player);
  const variant = { zero: grabber !== null && "zero_others", won: names[0] === grabber && "won_too" }[count];
  return `${ofGrab} ${t(`reason.${variant || count}`, { names: listed(names), count: leaders[0]?.pairs })}`;
}

const tally = (verdict, count) =>
  h("span.tally", { role: "img", "aria-label": `${t(`count.${verdict}`)}: ${count}` }, sign(verdict), count);

/** A scored round: each player's pairs and pegs, with the pair that spoiled the grab enlarged. */
export function roundSummary(round) {
  const grabbed = round.spreads.find((spread) => spread.player === round.grabber);
  const spoiler = grabbed?.pairs.find((pair) => pair.verdict === "odd" && pair.seen);
  const line = (spread) => {
    const owner = player(spread.player);
    const pegs = pegsOf(owner.name, round);
    return h(
      "li",
      { class: pegs.length > 0 && "took", "data-player": owner.index },
      heading(owner, spread === grabbed && monster(round.grab === "good" ? "match" : "odd")),
      spreadPairs(spread),
      h(
        "div.takings",
        tally("match", spread.correct),
        spread.odd > 0 && tally("odd", spread.odd),
        h("span.pegs", { role: "img", "aria-label": t("pegs", { count: pegs.length }) }, pegs),
      ),
    );
  };
  return h(
    "div.summary",
    spoiler &&
      h(
        "div.spoiler",
        largePair(spoiler, shotOf(grabbed.photo), () => examine(spoiler.id)),
        face(player(round.grabber)),
      ),
    h("div.card", h("p", reasons(round)), h("ul.ledger", round.spreads.map(line))),
  );
}

/** A try in the decider, enlarged if the camera saw it. */
export function triedPair({ verdict, spread }) {
  const pair =
    spread?.pairs.find((each) => each.verdict === verdict) ??
    spread?.pairs.find((each) => each.verdict === "unsure");
  return pair && [largePair({ ...pair, verdict }, shotOf(spread.photo)), bugReportButton(spread)];
}

export function winnerScreen() {
  const { game } = state;
  const winner = player(game.winner);
  const piece = (_, index) =>
    h("span", { style: { "--piece": index } }, art(CONFETTI[index % CONFETTI.length]));
  return {
    name: "winner",
    title: t("winner.title", winner),
    tune: "win",
    body: [
      h("div.confetti", Array.from({ length: CONFETTI_PIECES }, piece)),
      h("div.champion", monster(), h("div", art("crown", "crown"), face(winner)), monster()),
      row(
        button("again", t("winner.rematch"), rematch, { class: "go big" }),
        button("plus", t("winner.new"), address("setup", null)),
      ),
      game.decider ? triedPair(last(game.decider.tries)) : roundSummary(last(game.rounds)),
    ],
  };
}

function rematch() {
  const [{ id }, key, underCamera] = [state.game, newKey(), refereeing()];
  attempt(async () => {
    const game = await request("POST", `/games/${id}/rematch`, undefined, { key });
    if (underCamera) await seat(game);
  });
}
