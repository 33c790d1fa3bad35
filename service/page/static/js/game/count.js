// After the grab: everyone's pairs, from photos or counted by people, and then the score.

import { MOST_OWN_PAIRS } from "/page/constants.js";
import { attempt, request } from "../api.js";
import { hasPicture, refereeing } from "../camera-link.js";
import { h } from "../dom.js";
import { player } from "../game-link.js";
import { move, onItsWay } from "../outbox.js";
import { art, face, monster, nameOf, sign } from "../parts/art.js";
import { advice, button, menu, stepper } from "../parts/controls.js";
import { askFirst } from "../parts/dialog.js";
import { warningTexts } from "../parts/pair.js";
import { state } from "../state.js";
import { listed, t } from "../words.js";
import { tablePicture } from "./clusters.js";
import { spreadPairs } from "./correct.js";
import { askWhoGrabbed, cancelGrab, isUncounted } from "./grab.js";
import { isAboutPicture } from "./question.js";
import { playerPhoto, sendTable, tablePhoto } from "./upload.js";

// The row never changes, so a second tap finds the same number.
const USUAL_COUNTS = [...Array(MOST_OWN_PAIRS + 1).keys()];

export function countScreen() {
  const { grabber, spreads, table, count_needed } = state.game.open_round;
  const ordered = [...spreads].sort((one, other) => (other.player === grabber) - (one.player === grabber));
  const ready = !uncounted().length;
  return {
    name: "count",
    title: grabber === null ? t("count.nobody") : t("count.title", { name: grabber }),
    // A photo makes its card taller, which moves the buttons below it.
    controls: `${grabber} ${table?.photo?.id} ${spreads.map((spread) => spread.photo?.id)}`,
    tune: "grab",
    onPhoto: sendTable,
    body: [
      table && tablePicture(),
      tablePhoto(t(table ? "count.retake_table" : "count.table"), { class: isUncounted() ? "go" : "quiet" }),
      h("p.hint", t(count_needed ? "count.how" : "count.needless")),
      h(
        "div.spreads",
        ordered.map((spread) => spreadCard(spread, spread.player === grabber)),
      ),
      button(art("peg", "peg won"), t("count.score"), score, { class: ready ? "go big onward" : "big" }),
      menu(
        refereeing() && hasPicture() && button("webcam", t("camera.check"), askToCount, { class: "quiet" }),
        button("fix", t("grab.other"), askWhoGrabbed, { class: "quiet" }),
        button("back", t("grab.cancel"), cancelGrab, { class: "quiet" }),
      ),
    ],
  };
}

function spreadCard(spread, grabbed) {
  const owner = player(spread.player);
  const seen = spread.source === "photo" || spread.source === "camera";
  const { table, questions } = state.game.open_round;
  const isCloseUp = spread.photo && spread.photo.id !== table?.photo?.id;
  const mistrusted = questions.some((question) => question.player === owner.name && isAboutPicture(question));
  return h(
    "section.card.spread",
    { key: owner.index, "data-player": owner.index, "aria-label": owner.name },
    h(
      "div.owner",
      face(owner),
      h("h2", nameOf(owner)),
      grabbed && monster(),
      playerPhoto(owner, t(seen ? "count.retake" : "count.photo"), { class: "quiet" }),
    ),
    seen && [advice(warningTexts(spread.warnings)), spreadPairs(spread)],
    (!isCloseUp || mistrusted) && numbers(spread, mistrusted),
    h(
      "div.tallies",
      (seen || spread.correct >= USUAL_COUNTS.at(-1)) && pairStepper(spread, "match"),
      pairStepper(spread, "odd"),
    ),
  );
}

function numbers(spread, mistrusted) {
  const owner = player(spread.player);
  const path = `/round/players/${owner.index}/count`;
  // One who counts more correct pairs than the photo did has found its odd ones to match.
  const oddBeside = (correct) =>
    mistrusted ? 0 : Math.max(spread.odd - Math.max(correct - spread.correct, 0), 0);
  // A number takes the place of a photo or a cluster. Of a typed count, it leaves the odd pairs.
  const type = (correct) =>
    [null, "typed"].includes(spread.source) && !onItsWay(owner).some((entry) => entry.file)
      ? move("PATCH", path, { correct }, { player: owner })
      : move("PUT", path, { correct, odd: oddBeside(correct) }, { player: owner, replaces: true });
  const number = (correct) =>
    button(null, String(correct), () => type(correct), {
      class: "round",
      "aria-pressed": spread.source === "typed" && correct === spread.correct,
    });
  return h(
    "div.stepper.numbers",
    { role: "group", "aria-label": t("count.match") },
    sign("match"),
    USUAL_COUNTS.map(number),
  );
}

function pairStepper(spread, verdict) {
  const [owner, field] = [player(spread.player), verdict === "match" ? "correct" : "odd"];
  const set = (pairs) =>
    move("PATCH", `/round/players/${owner.index}/count`, { [field]: pairs }, { player: owner });
  return stepper(sign(verdict), t(`count.${verdict}`), spread[field], set);
}

/** The players whose pairs can matter, and have not been counted. */
function uncounted() {
  const { spreads, count_needed } = state.game.open_round;
  return spreads.filter((spread) => count_needed && !spread.source).map((spread) => spread.player);
}

function score() {
  const send = () => move("POST", "/round/score");
  const names = uncounted().filter((name) => !onItsWay(player(name)).length);
  if (!names.length) return send();
  askFirst(
    t("count.missing"),
    t("count.missing_text", { names: listed(names) }),
    "tick",
    t("count.none"),
    send,
  );
}

function askToCount() {
  const count = () => attempt(() => request("POST", "/camera/check?afresh=true"));
  askFirst(t("recount.title"), t("recount.text"), "webcam", t("recount.yes"), count);
}
