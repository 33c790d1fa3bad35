// The first screen: play, carry on, or check a photo.

import { attempt, request } from "../api.js";
import { h } from "../dom.js";
import { art, face, icon, monster } from "../parts/art.js";
import { button, iconButton, menu } from "../parts/controls.js";
import { showDeck } from "../parts/deck.js";
import { askFirst } from "../parts/dialog.js";
import { connectPhone } from "../parts/phone.js";
import { address, update } from "../state.js";
import { listed, t } from "../words.js";
import { checkPhoto, matesOption, photoSources } from "./check.js";

// A phone that was connected before the game began should see it almost at once.
const LIST_MS = 2000;
const GAMES_SHOWN = 3;
const GAMES_SEARCHED = 50;
const WASHING = ["sock-rose", "sock-rose", "sock", "sock", "sock", "sock-odd"];

let unfinished = [];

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
      h("p.tagline", { mount: listGames }, t("home.tagline")),
      h(
        "div.doors",
        h(
          "section.card.door",
          monster(),
          button("play", t("home.play"), address("setup", null), { class: "go big" }),
          button("phone", t("phone.title"), connectPhone),
          unfinished.map(carryOn),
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

async function listGames(element) {
  while (element.isConnected) {
    const listing =
      !document.hidden && (await request("GET", `/games?limit=${GAMES_SEARCHED}`).catch(() => null));
    if (listing) unfinished = listing.games.filter((game) => game.phase !== "finished").slice(0, GAMES_SHOWN);
    update();
    await new Promise((resolve) => setTimeout(resolve, LIST_MS));
  }
}

function carryOn({ id, players, round }) {
  const faces = h(
    "span.faces",
    players.map((player, index) => face({ ...player, index })),
  );
  const names = listed(players.map((player) => player.name));
  const erase = () =>
    attempt(async () => {
      await request("DELETE", `/games/${id}`);
      unfinished = unfinished.filter((game) => game.id !== id);
      update();
    });
  const askToErase = () =>
    askFirst(t("home.delete"), t("home.delete_text", { names }), "bin", t("home.delete_yes"), erase);
  return h(
    "div.unfinished",
    { key: id },
    button(faces, [t("home.carry_on", { round }), " ", h("small", names)], address("game", id)),
    iconButton("bin", t("home.delete_label", { names }), askToErase),
  );
}
