// The rules in pictures. A tap on one reads it aloud.

import { h } from "../dom.js";
import { draftScoring } from "../draft.js";
import { art, icon } from "../parts/art.js";
import { button } from "../parts/controls.js";
import { speak } from "../sound.js";
import { address, state } from "../state.js";
import { t } from "../words.js";

const STEPS = ["mix", "search", "lay", "grab", "drop", "check", "count", "win"];

/** With `spoken`, they are all read aloud in turn. */
export function rulesGuide({ spoken = false } = {}) {
  const card = (step) => {
    const text = t(
      step === "count" ? `rules.count.${state.game?.scoring ?? draftScoring()}` : `rules.${step}`,
    );
    const props = {
      type: "button",
      class: spoken && "spoken",
      onclick: () => speak(text, { interrupt: true }),
    };
    return h("li", h("button.card", props, art(`guide-${step}`, "guide"), icon("sound-on"), text));
  };
  return h("ol.steps", { "aria-label": t("rules.title") }, STEPS.map(card));
}

export function rulesScreen() {
  return {
    name: "rules",
    title: t("rules.title"),
    body: [
      rulesGuide({ spoken: true }),
      button("play", t("rules.done"), address(state.game ? "game" : "setup"), { class: "go big onward" }),
    ],
  };
}
