// The first screen: play, carry on, or check a photo.

import { attempt, request } from "../api.js";
import { h } from "../dom.js";
import { art, face, icon, monster } from "../parts/art.js";
import { button, iconButton, menu } from "../parts/controls.js";
import { showDeck } from "../parts/deck.js";
import { askFirst } from "../parts/dialog.js";
import { connectPhone } from "../parts/phone.js";
import { soundIcon, soundOn, toggleSound, voice } from "../sound.js";
import { address, go, state } from "../state.js";
import { listed, t } from "../words.js";
import { checkPhoto, matesOption, photoSources } from "./check.js";

const WASHING = ["sock-rose", "sock-rose", "sock", "sock", "sock", "sock-odd"];

export function homeScreen() {
  return {
    name: "home",
    title: "sockcheck",
    above: h(
      "div.washing",
      WASHING.map((sock) => h("span", art(sock), art("peg", "peg"))),
    ),
    onPhoto: checkPhoto,
    body: [
      h("p.tagline.spoken", t("home.tagline")),
      h(
        "div.doors",
        h(
          "section.card.door",
          monster(),
          button("play", t("home.play"), address("setup", null), { class: "go big" }),
          button(soundIcon(), t("home.sound"), toggleSound, { "aria-pressed": soundOn.get() }),
          soundOn.get() && !voice() && h("p.hint", t("home.no_voice")),
          button("phone", t("phone.title"), connectPhone),
          state.unfinished.map(carryOn),
        ),
        h(
          "section.card.door",
          h("div.inspect", art("pair-odd"), icon("look")),
          h("h2", t("check.title")),
          photoSources(),
          matesOption(),
        ),
      ),
      menu(
        button("rules", t("rules.title"), address("rules", null)),
        button("look", t("learn.title"), address("learn", null)),
        button(art("sock"), t("deck.title"), showDeck),
      ),
    ],
  };
}

function carryOn({ id, players, round }) {
  const faces = h(
    "span.faces",
    players.map((player, index) => face({ ...player, index })),
  );
  const names = listed(players.map((player) => player.name));
  const erase = () => attempt(() => request("DELETE", `/games/${id}`));
  const resume = async (event) => {
    event.preventDefault();
    if (await attempt(() => request("POST", `/games/${id}/resume`))) go("game", id);
  };
  return h(
    "div.unfinished",
    { key: id },
    button(faces, [t("home.carry_on", { round }), " ", h("small", names)], address("game", id), {
      onclick: resume,
    }),
    iconButton("bin", t("delete.label", { names }), () => askFirst("delete", "bin", erase, { names })),
  );
}
