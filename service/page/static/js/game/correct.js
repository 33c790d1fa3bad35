// Looking closely at one pair, and overruling the camera.

import { attempt, download, request } from "../api.js";
import { h } from "../dom.js";
import { last, player } from "../game-link.js";
import { move } from "../outbox.js";
import { answerButtons, quietButton, row } from "../parts/controls.js";
import { closing, openDialog } from "../parts/dialog.js";
import { largePair, smallPair } from "../parts/pair.js";
import { shotOf } from "../photos.js";
import { remembered, state } from "../state.js";
import { t } from "../words.js";

export const laidIn = (spread) => [...spread.pairs, ...spread.singles, ...spread.ignored];

/** A pair or single of the open round, or of the last one, with its spread. */
export function findPair(id) {
  const { open_round, rounds } = state.game;
  const open = open_round?.spreads ?? [];
  for (const spread of [...open, ...(last(rounds)?.spreads ?? [])]) {
    const pair = laidIn(spread).find((each) => each.id === id);
    if (pair) return { spread, pair, scored: !open.includes(spread) };
  }
  return null;
}

/** A player's pairs, small. A tap enlarges one. */
export function spreadPairs(spread) {
  const shot = shotOf(spread.photo);
  const small = (pair, index) => smallPair(pair, shot, index + 1, () => examine(pair.id));
  return h("div.pairs", laidIn(spread).map(small));
}

export function bugReportButton({ photo }) {
  const save = () => download(t("file.bug_report"), "GET", photo.bug_report);
  return photo && quietButton("save", t("bug_report"), save);
}

/** The socks that were learnt from an overrule on this device, by the game's id and the pair's. */
const lessons = remembered("overrules", {});
const learntFrom = (id) => lessons.get()[`${state.game.id}/${id}`];

const note = (id, socks) =>
  lessons.set({ ...lessons.get(), [`${state.game.id}/${id}`]: socks.length ? socks : undefined });

async function unlearn(id) {
  await request("DELETE", `/known?${new URLSearchParams(learntFrom(id).map((sock) => ["id", sock]))}`);
  note(id, []);
}

function rememberButton({ id, socks, ruling }, { photo }) {
  if (!photo || socks.length !== 2 || !["match", "odd"].includes(ruling)) return null;
  const learnt = learntFrom(id);
  const body = { game: state.game.id, photo: photo.id, socks, match: ruling === "match" };
  const toggle = async () =>
    learnt ? unlearn(id) : note(id, (await request("POST", "/known/rulings", body)).added);
  return quietButton("look", t(learnt ? "learn.unremember" : "learn.remember"), () => attempt(toggle));
}

export function examine(id) {
  const describe = () => {
    const found = findPair(id);
    if (!found) return null;
    const { spread, pair, scored } = found;
    // With `ask`, a round whose count was skipped is opened again if that count now matters.
    const path = scored ? `/rounds/last/pairs/${id}?ask=true` : `/round/pairs/${id}`;
    const rule = closing((ruling) => {
      if (ruling === pair.verdict) return;
      move("PUT", path, { ruling }, { player: player(spread.player) });
      if (learntFrom(id)) attempt(() => unlearn(id));
    });
    return {
      title: t("correct.title"),
      body: [
        largePair(pair, shotOf(spread.photo)),
        pair.ruling && pair.seen && h("p.hint", t("correct.overruled")),
        answerButtons(rule),
        row(
          pair.verdict !== "ignored" && quietButton("bin", t("correct.remove"), () => rule("ignored")),
          rememberButton(pair, spread),
          bugReportButton(spread),
        ),
      ],
    };
  };
  openDialog(describe, { lasting: true });
}
