// A sorted wash: both socks of a pair have one number and one colour.

import { MATE_COLOURS } from "/page/constants.js";
import { h } from "../dom.js";
import { update } from "../state.js";
import { t } from "../words.js";
import { markedPhoto } from "./marked-photo.js";
import { smallPair, socksPicture, warningTexts } from "./pair.js";

/** Warnings that are no fault in a wash. */
const USUAL = ["single", "stacked", "unclear"];
const THUMBNAIL = 200;

const colourOf = (index) => MATE_COLOURS[index % MATE_COLOURS.length];

/** The pair that is lit up. */
let lit = null;

const light = (pair) => () => {
  lit = lit === pair ? null : pair;
  update();
  document.querySelector(".mate")?.ownerSVGElement.scrollIntoView({ block: "nearest" });
};

export const washText = ({ pairs, unpaired }) =>
  t("wash.found", { pairs: pairs.length, left: unpaired.length });

export function washAdvice({ pairs, warnings }) {
  const faults = warningTexts(warnings.filter(({ code }) => !USUAL.includes(code)));
  return pairs.some((pair) => pair.verdict === "unsure") ? [...faults, t("wash.likely")] : faults;
}

export function sortedWash(report, shot) {
  const { pairs, unpaired } = report;
  const numbered = (pair, index) =>
    h(
      "div.mates",
      { style: { "--colour": colourOf(index) } },
      smallPair(pair, shot, index + 1, light(pair), { "aria-pressed": lit === pair }),
      h("b", index + 1),
    );
  const single = (id) => socksPicture({ socks: [id], verdict: null }, shot, THUMBNAIL);
  return [
    markedPhoto(report, shot, mateMarks(report)),
    h("div.pairs", pairs.map(numbered)),
    unpaired.length > 0 &&
      h("section.card.leftovers", h("h2", t("wash.left")), h("div.pairs", unpaired.map(single))),
  ];
}

function mateMarks({ image: { width, height }, socks, pairs }) {
  const mark = ({ id, box: [left, top, right, bottom], outline }) => {
    const index = pairs.findIndex((pair) => pair.socks.includes(id));
    const [pair, x, y] = [pairs[index], (left + right) / 2, (top + bottom) / 2];
    const size = Math.max(width, height) / 22;
    return h(
      "g.mate",
      {
        class: pairs.includes(lit) && (lit === pair ? "lit" : "dim"),
        style: { "--colour": pair ? colourOf(index) : "#fff" },
        "data-pair": pair && index + 1,
        onclick: light(pair),
      },
      h("polygon", { points: outline.join(" ") }),
      pair && [
        h("circle", { cx: x, cy: y, r: size * 0.7 }),
        h("text", { x, y, "font-size": size }, `${index + 1}${pair.verdict === "match" ? "" : "?"}`),
      ],
    );
  };
  return socks.map(mark);
}
