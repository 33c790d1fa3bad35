// The strip at the top of every screen.

import { STRINGS } from "/page/constants.js";
import { h } from "../dom.js";
import { move } from "../outbox.js";
import { soundIcon, soundOn, toggleSound } from "../sound.js";
import { address, state } from "../state.js";
import { language, LANGUAGES, listed, setLanguage, t } from "../words.js";
import { button, iconButton } from "./controls.js";
import { askFirst } from "./dialog.js";
import { connectPhone } from "./phone.js";

export function toolbar() {
  const { route, game } = state;
  const playing = route.screen === "game" && game;
  const other = LANGUAGES[(LANGUAGES.indexOf(language()) + 1) % LANGUAGES.length];
  return h(
    "header.toolbar",
    route.screen !== "home" && iconButton("home", t("home"), address("home", null), { key: "home" }),
    playing && iconButton("undo", t("undo"), askToUndo, { key: "undo", disabled: !game.can_undo }),
    h("span.gap"),
    playing && [
      iconButton("rules", t("rules.title"), address("rules"), { key: "rules" }),
      iconButton("webcam", t("camera.title"), address("camera"), { key: "camera" }),
      iconButton("phone", t("phone.title"), connectPhone, { key: "phone" }),
    ],
    iconButton(soundIcon(), t("sound"), toggleSound, {
      "aria-pressed": soundOn.get(),
    }),
    button(null, other.toUpperCase(), () => setLanguage(other), {
      key: "language",
      class: "round",
      lang: other,
      "aria-label": `${other.toUpperCase()}, ${STRINGS[other].language}`,
    }),
  );
}

function askToUndo() {
  const { decider, open_round } = state.game;
  const names = (open_round?.spreads ?? []).filter((spread) => spread.source).map((spread) => spread.player);
  const losses = [
    names.length > 0 && t("undo.counts", { names: listed(names) }),
    open_round?.table && t("undo.table"),
  ];
  const text = [t(decider?.tries.length ? "undo.try" : "undo.round"), ...losses].filter(Boolean).join(" ");
  // Anything that is counted while the question is open refuses the move, as nobody was asked about it.
  askFirst("undo", "undo", () => move("POST", "/undo?keep=false"), {}, text);
}
