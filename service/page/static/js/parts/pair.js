// How a pair is shown. `pair` is { socks, verdict, differences, reason, box }, from a report or from a game.

import { drawPlace, drawSocks } from "../cut-outs.js";
import { h } from "../dom.js";
import { listed, t } from "../words.js";
import { art, firm, icon, sign } from "./art.js";

// Canvas heights in pixels: sharp on a phone's screen at the size that each is shown.
export const LARGE = 720;
export const SMALL = 200;

export const verdictText = (pair) => t(`verdict.${pair.verdict}`);

/** Why a pair is unsure, or else how its socks differ. */
export function explanations({ verdict, differences, reason }) {
  if (verdict === "match" || verdict === "ignored") return [];
  if (!reason || verdict === "odd") return differences.map(differenceText);
  if (reason.code === "look_alike") return [t("unsure.look_alike", { where: t(`where.${reason.where}`) })];
  return warningTexts([reason]);
}

/** The differences in older games have no `kind`. */
function differenceText({ kind, where, what, colours = [] }) {
  const [first, second] = colours.map((colour) => t(`colour.${colour}`));
  const places = { where: t(`where.${where}`), first, second, colours: first && listed([first, second]) };
  return t(`difference.${kind ?? (first ? "colours" : what)}`, places);
}

export const warningTexts = (warnings) => warnings.map(({ code }) => t(`warning.${code}`));

/**
 * The socks from the photo, or drawn ones for a pair that was typed. `shot` is undefined while it loads.
 * They are cut out, unless they are wanted `asLaid`, as a stack is in which no sock can be made out.
 */
export function socksPicture(pair, shot, height = LARGE, asLaid = Boolean(pair.box)) {
  if (shot === undefined) return h("span.socks");
  if (!pair.socks.length && !pair.box) return h("span.socks", art(`pair-${firm(pair.verdict)}`));
  if (!shot)
    return h("span.socks.gone", icon("gallery"), height === LARGE && h("small", t("problem.photo_gone")));
  const ringed = ![null, "match"].includes(pair.verdict);
  const canvas = {
    key: `${shot.key} ${pair.socks} ${pair.box} ${ringed}`,
    width: height * 1.5,
    height,
    mount: (element) =>
      asLaid ? drawPlace(element, shot, pair) : drawSocks(element, shot, pair.socks, ringed),
  };
  return h("span.socks", h("canvas", canvas));
}

export const captionLines = (texts) => texts.map((text) => text && h("span", text));

/** Enlarged, with its sign, and in words as well. */
export function largePair(pair, shot, onclick) {
  return h(
    "figure.large-pair",
    { key: pair.id, class: pair.socks.length < 2 && "lone", "data-verdict": firm(pair.verdict) },
    onclick
      ? h("button", { type: "button", "aria-label": t("pair.enlarge"), onclick }, socksPicture(pair, shot))
      : socksPicture(pair, shot),
    sign(pair.verdict),
    h("figcaption", h("strong", verdictText(pair)), captionLines(explanations(pair))),
  );
}

/** With a `verdict` of null it gives none away. */
export function smallPair(pair, shot, number, onclick, props = {}) {
  const { id, verdict } = pair;
  const label = verdict
    ? t("pair.label", { number, verdict: verdictText(pair) })
    : t("pair.number", { number });
  const look = { "data-verdict": verdict && firm(verdict), class: verdict === "ignored" && "ignored" };
  const described = { key: id, type: "button", "aria-label": label, onclick, ...look, ...props };
  return h("button.small-pair", described, socksPicture(pair, shot, SMALL), verdict && sign(verdict));
}
