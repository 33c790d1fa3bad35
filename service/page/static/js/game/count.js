// After the grab: everyone's pairs, from photos or counted by people, and then the score.

import { attempt, request } from "../api.js";
import { hasPicture, refereeing } from "../camera-link.js";
import { h } from "../dom.js";
import { player } from "../game-link.js";
import { move, onItsWay } from "../outbox.js";
import { art, heading, monster } from "../parts/art.js";
import { advice, button, menu, photoButton, quietButton } from "../parts/controls.js";
import { askFirst } from "../parts/dialog.js";
import { waitingNote } from "../parts/live-view.js";
import { warningTexts } from "../parts/pair.js";
import { state } from "../state.js";
import { listed, t } from "../words.js";
import { tablePicture } from "./clusters.js";
import { spreadPairs } from "./correct.js";
import { askWhoGrabbed, cancelButton, isUncounted } from "./grab.js";
import { numbers } from "./numbers.js";
import { photoSender, playerPhoto } from "./upload.js";

export function countScreen() {
  const { grabber, spreads, table, count_needed } = state.game.open_round;
  const ordered = [...spreads].sort((one, other) => (other.player === grabber) - (one.player === grabber));
  const tableText = t(table ? "count.retake_table" : "count.table");
  const ready = !uncounted().length;
  return {
    name: "count",
    title: grabber === null ? t("count.nobody") : t("count.title", { name: grabber }),
    // A photo makes its card taller, which moves the buttons below it.
    controls: `${grabber} ${table?.photo?.id} ${spreads.map((spread) => spread.photo?.id)}`,
    tune: "grab",
    onPhoto: photoSender(),
    body: [
      table && tablePicture(),
      waitingNote("answer"),
      photoButton(tableText, photoSender(), { class: isUncounted() ? "go" : "quiet" }),
      h("p.hint", t(count_needed ? "count.how" : "count.needless")),
      h("div.spreads", ordered.map(spreadCard)),
      button(art("peg", "peg won"), t("count.score"), score, { class: ready ? "go big onward" : "big" }),
      menu(
        refereeing() && hasPicture() && quietButton("webcam", t("camera.check"), askToCount),
        quietButton("fix", t("grab.other"), askWhoGrabbed),
        cancelButton(),
      ),
    ],
  };
}

function spreadCard(spread) {
  const grabbed = spread.player === state.game.open_round.grabber;
  const owner = player(spread.player);
  const seen = spread.source === "photo" || spread.source === "camera";
  return h(
    "section.card.spread",
    { key: owner.index, "data-player": owner.index, "aria-label": owner.name },
    heading(owner, grabbed && monster(), playerPhoto(owner, t(seen ? "count.retake" : "count.photo"))),
    seen && [advice(warningTexts(spread.warnings)), spreadPairs(spread)],
    numbers(spread, "match"),
    // Only the grabber's odd pairs can cost a peg.
    (grabbed || spread.odd > 0) && numbers(spread, "odd"),
  );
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
  askFirst("missing", "tick", send, { names: listed(names) });
}

const askToCount = () =>
  askFirst("recount", "webcam", () => attempt(() => request("POST", "/camera/check?afresh=true")));
