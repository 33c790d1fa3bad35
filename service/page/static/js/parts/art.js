// The drawings in art/, and the smallest things made of them.

import { PAIRS_TO_GRAB } from "/page/constants.js";
import { h } from "../dom.js";
import { PICTURES } from "../draft.js";
import { t } from "../words.js";

/** The `viewBox` gives it the shape of its symbol, so that a style need only set its width. */
function drawing(kind, id, props) {
  const viewBox = document.getElementById(id).getAttribute("viewBox");
  return h(`svg.${kind}`, { "aria-hidden": true, viewBox, ...props }, h("use", { href: `#${id}` }));
}

export const art = (id, classes) => drawing("art", id, { class: classes, key: id });

export const icon = (id) => drawing("icon", `icon-${id}`);

/** A player's picture. Another program may have made the game, with other pictures or none. */
export function face({ picture, index }) {
  const id = PICTURES.includes(picture) ? picture : PICTURES[index];
  return h("span.face", { "data-picture": id }, art(id));
}

export const nameOf = ({ name }) => h("bdi.name", { translate: "no" }, name);

/** Says whose a card is. */
export const heading = (player, ...more) => h("div.owner", face(player), nameOf(player), more);

/** Says that a young child needs fewer pairs. */
export const lowerTarget = ({ target }) =>
  target < PAIRS_TO_GRAB && h("small.target", t("target", { count: target }));

/** Singles, and whatever could not be judged, look unsure. */
export const firm = (verdict) => (verdict === "match" || verdict === "odd" ? verdict : "unsure");

export const sign = (verdict) => art(verdict === "ignored" ? "icon-bin" : firm(verdict), "sign");

const MOODS = { match: "monster", odd: "monster-oops", unsure: "monster-puzzled" };

export const monster = (verdict = "match") => art(MOODS[firm(verdict)], "monster");

/** The monster, with something to say. */
export const saying = (verdict, ...words) => h("div.saying", monster(verdict), h("div.bubble", words));

/** Hopping socks, while the service works. */
export function busy(text = t("looking")) {
  return h("div.busy", { role: "status" }, h("span", art("sock"), art("sock-odd"), art("sock-rose")), text);
}
