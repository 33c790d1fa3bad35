// A sorted wash: both socks of a pair have one number and one colour.

import { h } from "../dom.js";
import { update } from "../state.js";
import { t } from "../words.js";
import { saying } from "./art.js";
import { advice } from "./controls.js";
import { markedPhoto } from "./marked-photo.js";
import { smallPair, socksPicture, warningTexts } from "./pair.js";

const COLOURS = [
  ...["#e69f00", "#56b4e9", "#3cc896", "#f0e442", "#e08dbb", "#aa96ff"],
  ...["#ff9b85", "#b5e655", "#7fe8e0", "#d9b38c", "#ffc2ef", "#c4c9d4"],
];
/** Warnings that are no fault in a wash. */
const USUAL = ["single", "stacked", "unclear"];
const THUMBNAIL = 200;

/** The pair that is lit up. */
let lit = null;

const light = (pair) => () => {
  lit = lit === pair ? null : pair;
  update();
  document.querySelector(".mate")?.ownerSVGElement.scrollIntoView({ block: "nearest" });
};

export const washText = ({ pairs, unpaired }) =>
  t("wash.found", { pairs: pairs.length, left: unpaired.length });

export function sortedWash(report, shot) {
  const { pairs, unpaired, warnings } = report;
  const numbered = (pair, index) =>
    h(
      "div.mates",
      { style: { "--colour": COLOURS[index % COLOURS.length] } },
      smallPair(pair, shot, index + 1, light(pair), { "aria-pressed": lit === pair }),
      h("b", index + 1),
    );
  const single = (id) => socksPicture({ socks: [id], verdict: null }, shot, THUMBNAIL);
  const faults = warnings.filter(({ code }) => !USUAL.includes(code)).reverse();
  const likely = pairs.some((pair) => pair.verdict === "unsure") ? [t("wash.likely")] : [];
  return [
    saying(pairs.length ? "match" : "unsure", h("strong", washText(report))),
    markedPhoto(report, shot, mateMarks(report)),
    advice([...warningTexts(faults), ...likely]),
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
        style: { "--colour": pair ? COLOURS[index % COLOURS.length] : "#fff" },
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
