// Buttons and fields. Every button has a picture, so that none depends on its words.

import { h } from "../dom.js";
import { takePhoto } from "../photos.js";
import { update } from "../state.js";
import { t } from "../words.js";
import { art, face, icon, nameOf, sign } from "./art.js";

const pictured = (picture) => (typeof picture === "string" ? icon(picture) : picture);

/** `picture` is an icon's name or a drawing. `action` is a function, or an address to go to. */
export function button(picture, text, action, props = {}) {
  // A link is never reused for another address, which a click that is still under way would then follow.
  const [tag, does] =
    typeof action === "string"
      ? ["a", { href: action, key: action }]
      : ["button", { type: "button", onclick: action }];
  return h(`${tag}.button`, { ...does, ...props }, pictured(picture), text && h("span", text));
}

/** A button for what is seldom needed. */
export const quietButton = (picture, text, action) => button(picture, text, action, { class: "quiet" });

export function iconButton(picture, label, action, props = {}) {
  return button(picture, null, action, { class: "round", "aria-label": label, title: label, ...props });
}

export function playerButton(player, action, props = {}) {
  const described = { type: "button", key: player.picture ?? player.name, onclick: () => action(player) };
  return h("button.player", { ...described, ...props }, face(player), player.name && nameOf(player));
}

/** A card with a question that is answered by tapping players. */
export const asking = (picture, text, ...answers) =>
  h("section.card.asking", h("h2", picture, text), answers);

/** One of the big buttons under a question, tinted as that verdict is. */
export function answerButton(verdict, drawings, text, action) {
  return button(h("span.emblem", drawings), text, action, { class: "answer", "data-verdict": verdict });
}

/** "Same" and "Different". `answer` gets "match" or "odd". */
export function answerButtons(answer, props = {}) {
  const choice = (verdict) =>
    answerButton(verdict, [art(`pair-${verdict}`), sign(verdict)], t(`answer.${verdict}`), () =>
      answer(verdict),
    );
  return h("div.answers", props, choice("match"), choice("odd"));
}

/** Each is [text, action]. They stay in view. */
export const yesOrNo = (yes, no) =>
  h(
    "div.answers.onward",
    answerButton("match", sign("match"), ...yes),
    answerButton("odd", sign("odd"), ...no),
  );

export const row = (...children) => h("div.row", children);

/** A row of buttons that turn into even tiles on a phone. */
export const menu = (...buttons) => h("div.row.menu", buttons);

export function photoButton(text, onPhoto, { capture = true, ...props } = {}) {
  return button(capture ? "photo" : "gallery", text, () => takePhoto(onPhoto, capture), props);
}

/** `options` holds [value, text]. */
export function select(label, options, chosen, onChoice) {
  const onchange = ({ target }) => onChoice(options[target.selectedIndex][0]);
  const entries = options.map(([value, text]) => h("option", { selected: value === chosen }, text));
  return h("label.field", h("span", label), h("select", { onchange }, entries));
}

/** A tick or a radio button, with the string of that `key` and its note. */
export function option(type, checked, onChoice, key, name) {
  const onchange = ({ target }) => {
    onChoice(target.checked);
    update();
  };
  return h(
    "label.option",
    h("input", { type, name, checked, onchange }),
    h("span", h("strong", t(key)), h("small", t(`${key}.note`))),
  );
}

/** Lines of advice, each with a warning sign. */
export function advice(texts) {
  const lines = [...new Set(texts)].map((text) => h("li", icon("warning"), text));
  return lines.length > 0 && h("ul.advice", lines);
}
