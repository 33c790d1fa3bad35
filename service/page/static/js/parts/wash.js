// A sorted wash: both socks of a pair have one number and one colour.

import { MATE_COLOURS } from "/page/constants.js";
import { h } from "../dom.js";
import { update } from "../state.js";
import { t } from "../words.js";
import { button } from "./controls.js";
import { SMALL, smallPair, socksPicture, warningTexts } from "./pair.js";
import { outline, photo, picture } from "./picture.js";

/** Warnings that are no fault in a wash. */
const USUAL = ["single", "stacked", "unclear"];
/** A number's radius, as a share of the photo's longer side, and the directions in which it may lie. */
const RADIUS = 1 / 48;
const AROUND = Array.from({ length: 12 }, (_, at) => [
  Math.cos((at * Math.PI) / 6),
  Math.sin((at * Math.PI) / 6),
]);

const colourOf = (index) => MATE_COLOURS[index % MATE_COLOURS.length];

/** The pair that is lit up. */
let lit = null;
/** The report whose photo is enlarged. */
let enlarged = null;
/** By report, as they take a moment to find. */
const spots = new WeakMap();

const light = (pair) => () => {
  lit = lit === pair ? null : pair;
  update();
  document.querySelector(".magnifier")?.scrollIntoView({ block: "nearest" });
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
  const single = (id) => socksPicture({ socks: [id], verdict: null }, shot, SMALL);
  const large = enlarged === report;
  const toggle = () => {
    enlarged = large ? null : report;
    update();
  };
  const frame = { class: large && "enlarged", tabindex: large && 0 };
  return [
    h("div.magnifier", frame, picture(report.image, photo(shot, t("check.photo")), mateMarks(report))),
    button("look", t(large ? "wash.shrink" : "wash.enlarge"), toggle),
    h("div.pairs", pairs.map(numbered)),
    unpaired.length > 0 &&
      h("section.card.leftovers", h("h2", t("wash.left")), h("div.pairs", unpaired.map(single))),
  ];
}

/** For each paired sock, the place against its outline where its number hides least. */
function spotsFor({ image: { width, height }, socks, unpaired }, radius) {
  const pen = document.createElement("canvas").getContext("2d");
  const shapes = socks.map(({ outline }) => new Path2D(`M${outline.join("L")}Z`));
  const found = new Map();
  const round = ([x, y]) => AROUND.map(([across, down]) => [x + radius * across, y + radius * down]);
  const harm = ([x, y]) => {
    if (x < 0 || y < 0 || x > width || y > height) return 10;
    if ([...found.values()].some((spot) => Math.hypot(spot[0] - x, spot[1] - y) < radius)) return 10;
    const inBox = ({ box }) => x >= box[0] && y >= box[1] && x <= box[2] && y <= box[3];
    const under = socks.find((sock, at) => inBox(sock) && pen.isPointInPath(shapes[at], x, y));
    return under ? (unpaired.includes(under.id) ? 1 : 3) : 0;
  };
  for (const { id, outline } of socks.filter(({ id }) => !unpaired.includes(id))) {
    const places = outline.filter((_, at) => at % Math.ceil(outline.length / 12) === 0).flatMap(round);
    const harms = places.map((place) => [place, ...round(place)].reduce((sum, one) => sum + harm(one), 0));
    found.set(id, places[harms.indexOf(Math.min(...harms))]);
  }
  return found;
}

function mateMarks(report) {
  const { image, socks, pairs, unpaired } = report;
  const radius = Math.max(image.width, image.height) * RADIUS;
  if (!spots.has(report)) spots.set(report, spotsFor(report, radius));
  const edge = (id) => outline(socks.find((sock) => sock.id === id).outline);
  const mates = (pair, index) => {
    const text = `${index + 1}${pair.verdict === "match" ? "" : "?"}`;
    const number = (id) => {
      const [x, y] = spots.get(report).get(id);
      return [
        h("circle", { cx: x, cy: y, r: radius }),
        h("text", { x, y, "font-size": radius * 1.25 }, text),
      ];
    };
    const look = pairs.includes(lit) && (lit === pair ? "lit" : "dim");
    const props = { class: look, style: { "--colour": colourOf(index) }, onclick: light(pair) };
    return h("g.mate", props, pair.socks.map(edge), pair.socks.map(number));
  };
  return [unpaired.map(edge), pairs.map(mates)];
}
