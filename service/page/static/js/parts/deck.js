// The printable deck, for those who have no socks to play with.

import { h } from "../dom.js";
import { remembered } from "../state.js";
import { language, t } from "../words.js";
import { art } from "./art.js";
import { button, option, select } from "./controls.js";
import { openDialog } from "./dialog.js";

const PAPERS = [
  ["a4", "A4"],
  ["letter", "Letter"],
];
const paper = remembered("paper", /-(US|CA|MX)$/.test(navigator.language) ? "letter" : "a4");

/** What each tick asks for. Cards come unticked, as they are missed more often. */
const CHOICES = { cut: "cards", small: true, backs: false, ink: "light" };
const ticks = remembered("deck", { cut: false, small: false, backs: true, ink: false });

export function showDeck() {
  const level = (name, other) => {
    const chosen = Object.fromEntries(Object.entries(CHOICES).filter(([key]) => ticks.get()[key]));
    const query = new URLSearchParams({ level: name, paper: paper.get(), language: language(), ...chosen });
    return button(h("span.emblem", art("sock"), art(other)), t(`deck.${name}`), `/page/deck.pdf?${query}`, {
      class: "answer",
      download: t(`file.deck_${name}`),
    });
  };
  const tick = (key) => (on) => ticks.set({ ...ticks.get(), [key]: on });
  const choice = (key) => option("checkbox", ticks.get()[key], tick(key), `deck.${key}`);
  const body = () => [
    h("p", t("deck.text")),
    h("div", Object.keys(CHOICES).map(choice)),
    select(t("deck.paper"), PAPERS, paper.get(), paper.set),
    h("div.answers.levels", level("easy", "sock-odd"), level("hard", "sock-twin")),
  ];
  openDialog(() => ({ title: t("deck.title"), body: body() }));
}
