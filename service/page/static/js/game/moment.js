// Which screen a game shows. It follows from the game alone, so every device, and every reload, shows the same.

import { hasPicture, refereeing } from "../camera-link.js";
import { last } from "../game-link.js";
import { busy } from "../parts/art.js";
import { state } from "../state.js";
import { t } from "../words.js";
import { clothesLine } from "./clothes-line.js";
import { ownersScreen, undecided } from "./clusters.js";
import { countScreen } from "./count.js";
import { deciderScreen } from "./decider.js";
import { isUncounted } from "./grab.js";
import { questionScreen } from "./question.js";
import { resultScreen, winnerScreen } from "./result.js";
import { justRevealed, revealScreen, unrevealed } from "./reveal.js";
import { handsAwayScreen, searchScreen } from "./search.js";
import { isJudging } from "./upload.js";

export function gameScreen() {
  const { game } = state;
  const grabbed = game.open_round && game.open_round.stage !== "searching";
  if (grabbed && isJudging())
    return { name: "looking", title: t("round", game), body: busy(), above: clothesLine() };
  if (grabbed && undecided().length) return ownersScreen();
  const scored = game.events.includes("round_scored") ? last(game.rounds) : null;
  const round = scored ?? (grabbed && game.open_round);
  // Pegs that appeared before the last pair was turned over would give the ending away.
  if (round && unrevealed(round)) return { ...revealScreen(round), above: clothesLine(scored?.awards) };
  const screen = afterReveal(game, scored);
  // A question needs the room for its picture.
  return { ...screen, above: screen.name !== "question" && clothesLine() };
}

function afterReveal(game, scored) {
  if (game.phase === "finished") return winnerScreen();
  if (game.phase === "decider") return deciderScreen();
  const { stage, questions } = game.open_round;
  const camera = refereeing();
  if (stage === "searching") {
    const tableCleared = camera?.stage === "searching";
    return scored && (!tableCleared || justRevealed()) ? resultScreen(scored) : searchScreen();
  }
  if (stage === "held" && questions.length) return questionScreen(questions[0]);
  const watching = hasPicture() && camera?.stage === "checking";
  return watching && isUncounted() ? handsAwayScreen() : countScreen();
}
