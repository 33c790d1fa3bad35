// How a pair is shown. `pair` is { socks, verdict, differences, box }, from a report or from a game.

import { drawBox, drawSocks } from "../cut-outs.js";
import { h } from "../dom.js";
import { listed, t } from "../words.js";
import { art, firm, icon, sign } from "./art.js";

// Canvas heights in pixels: sharp on a phone's screen at the size that each is shown.
const LARGE = 720;
const SMALL = 200;

export const verdictText = (pair) => t(`verdict.${pair.verdict}`);

export function differenceTexts({ verdict, differences }) {
  const text = ({ where, what, colours = [] }) =>
    t(`difference.${colours.length ? "colours" : what}`, {
      where: t(`where.${where}`),
      colours: listed(colours.map((colour) => t(`colour.${colour}`))),
    });
  return verdict === "match" || verdict === "ignored" ? [] : differences.map(text);
}

export const warningTexts = (warnings) => warnings.map(({ code }) => t(`warning.${code}`));

/** The socks from the photo, or drawn ones for a pair that was typed. `shot` is undefined while it loads. */
export function socksPicture(pair, shot, height = LARGE) {
  if (shot === undefined) return h("span.socks");
  if (!pair.socks.length && !pair.box) return h("span.socks", art(`pair-${firm(pair.verdict)}`));
  if (!shot)
    return h("span.socks.gone", icon("gallery"), height === LARGE && h("small", t("problem.photo_gone")));
  const ringed = ![null, "match"].includes(pair.verdict);
  const canvas = {
    key: `${shot.key} ${pair.socks} ${pair.box} ${ringed}`,
    class: pair.socks.length < 2 && "lone",
    width: height * 1.5,
    height,
    mount: (element) =>
      pair.box ? drawBox(element, shot, pair.box) : drawSocks(element, shot, pair.socks, ringed),
  };
  return h("span.socks", h("canvas", canvas));
}

/** Enlarged, with its sign, and in words as well. */
export function largePair(pair, shot, onclick) {
  return h(
    "figure.large-pair",
    { key: pair.id, "data-verdict": firm(pair.verdict) },
    onclick
      ? h("button", { type: "button", "aria-label": t("pair.enlarge"), onclick }, socksPicture(pair, shot))
      : socksPicture(pair, shot),
    sign(pair.verdict),
    h(
      "figcaption",
      h("strong", verdictText(pair)),
      differenceTexts(pair).map((text) => h("span", text)),
    ),
  );
}

/** With a `verdict` of null it gives none away. */
export function smallPair(pair, shot, number, onclick, props = {}) {
  const { id, verdict } = pair;
  const label = verdict
    ? t("pair.label", { number, verdict: verdictText(pair) })
    : t("pair.number", { number });
  const described = {
    key: id,
    "data-verdict": verdict && firm(verdict),
    "aria-label": label,
    class: verdict === "ignored" && "ignored",
  };
  return h(
    onclick ? "button.small-pair" : "span.small-pair",
    { ...described, ...(onclick ? { type: "button", onclick } : { role: "img" }), ...props },
    socksPicture(pair, shot, SMALL),
    verdict && sign(verdict),
  );
}
