// The score: each player's pegs on a clothes-line.

import { PEGS_TO_WIN } from "/page/constants.js";
import { h } from "../dom.js";
import { art, face, lowerTarget, nameOf } from "../parts/art.js";
import { state } from "../state.js";
import { t } from "../words.js";

/** `withheld` are awards that are not shown yet. */
export function clothesLine(withheld = []) {
  const { players } = state.game;
  const stretch = (player) => {
    const count = player.pegs - withheld.filter((award) => award.player === player.name).length;
    const peg = (_, index) =>
      h("span.place", { key: `${index} ${index < count}` }, art("peg", index < count ? "peg won" : "peg"));
    const pegs = Array.from({ length: Math.max(PEGS_TO_WIN, count) }, peg);
    return h(
      "li",
      { "data-pegs": count },
      h(
        "span.stretch",
        h("span.hung", face(player)),
        h("span.pegs", { role: "img", "aria-label": t("pegs", { count }) }, pegs),
      ),
      nameOf(player),
      lowerTarget(player),
    );
  };
  return h(
    "section.line",
    {
      class: players.some(lowerTarget) && "with-targets",
      "aria-label": t("score"),
      "data-players": players.length,
    },
    h("ul", players.map(stretch)),
  );
}
