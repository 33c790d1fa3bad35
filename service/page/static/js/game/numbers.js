// A count is a number that someone tapped, so two taps on it, from any devices, mean the same as one.

import { MOST_OWN_PAIRS } from "/page/constants.js";
import { h } from "../dom.js";
import { player } from "../game-link.js";
import { move, onItsWay } from "../outbox.js";
import { sign } from "../parts/art.js";
import { button } from "../parts/controls.js";
import { state } from "../state.js";
import { t } from "../words.js";

/** Whether it is in doubt that the picture shows this player's pairs, all of them and no others. */
export const isAboutPicture = ({ kind, pair }) => pair === null && kind !== "short_grab";

/** The row of numbers for a player's pairs that "match" or are "odd". It marks one that is not sent yet. */
export function numbers(spread, verdict) {
  const field = verdict === "match" ? "correct" : "odd";
  const sent = onItsWay(player(spread.player)).filter((entry) => entry.path.endsWith("/count"));
  const waiting = Object.assign({}, ...sent.map((entry) => entry.body));
  const count = { ...spread, ...waiting };
  const chosen = (spread.source || field in waiting) && count[field];
  const number = (_, pairs) =>
    button(null, String(pairs), () => type(count, field, pairs), {
      class: pairs === waiting[field] ? "round waiting" : "round",
      "aria-label": verdict === "odd" ? t("count.odd_pairs", { count: pairs }) : null,
      "aria-pressed": pairs === chosen,
    });
  return h(
    "div.numbers",
    { role: "group", "aria-label": t(`count.${verdict}`) },
    h("small", sign(verdict), t(`count.${verdict}`)),
    // Whoever has the row's last number may have more.
    Array.from({ length: Math.max(MOST_OWN_PAIRS, count[field] + 1) + 1 }, number),
  );
}

function type(count, field, pairs) {
  const owner = player(count.player);
  const path = `/round/players/${owner.index}/count`;
  const pictured = ["photo", "camera"].includes(count.source) || onItsWay(owner).some((entry) => entry.file);
  if (field === "odd" || !pictured) return move("PATCH", path, { [field]: pairs }, { player: owner });
  // The number replaces the picture. One who counts more pairs than it did has found odd ones to match.
  const mistrusted = state.game.open_round.questions.some(
    (it) => it.player === owner.name && isAboutPicture(it),
  );
  const odd = mistrusted ? 0 : Math.max(count.odd - Math.max(pairs - count.correct, 0), 0);
  move("PUT", path, { correct: pairs, odd }, { player: owner, replaces: true });
}
