// Who plays, who wears matching socks, and the options.

import { FEWEST_PLAYERS, MOST_PLAYERS, PAIRS_TO_GRAB, SCORINGS } from "/page/constants.js";
import { attempt, isWorking } from "../api.js";
import { cameraOn, hasRoomFor, seat } from "../camera-link.js";
import { h } from "../dom.js";
import * as next from "../draft.js";
import { gameStarter } from "../game-link.js";
import { art, face, lowerTarget, sign } from "../parts/art.js";
import { asking, button, menu, option, playerButton, row, select } from "../parts/controls.js";
import { connectPhone } from "../parts/phone.js";
import { address, go, state } from "../state.js";
import { onNews } from "../stream.js";
import { t } from "../words.js";

const LONGEST_NAME = 30;

export function setupScreen() {
  const players = next.draftPlayers();
  const enough = players.length >= FEWEST_PLAYERS;
  const wears = ({ picture, matching_socks }) =>
    next.changePlayer(picture, { matching_socks: !matching_socks });
  const wearer = (player) => playerButton(player, wears, { "aria-pressed": player.matching_socks });
  return {
    name: "setup",
    title: t("setup.title"),
    body: [
      h("div.animals", next.PICTURES.map(animal)),
      enough && asking(art("pair-match"), t("setup.socks"), row(players.map(wearer))),
      h("fieldset.card.scoring", h("legend", t("setup.scoring")), SCORINGS.map(scoringOption)),
      enough
        ? button("play", t("setup.start"), start, { key: "start", class: "go big onward" })
        : h("p.hint.spoken", { role: "status" }, t("setup.too_few")),
      state.camera?.video && h("p.hint", t("video.chosen")),
      menu(
        button("webcam", [t("camera.title"), cameraOn() && sign("match")], address("camera")),
        button("phone", t("phone.title"), connectPhone),
        button("look", t("practice.title"), address("practice")),
        button("rules", t("rules.title"), address("rules")),
      ),
      options(players),
    ],
  };
}

function animal(picture) {
  const { players } = next.draft.get();
  const player = players.find((each) => each.picture === picture);
  const full = !player && players.length >= MOST_PLAYERS;
  const kind = t(`picture.${picture}`);
  const field = {
    type: "text",
    dir: "auto",
    value: player?.name,
    placeholder: kind,
    maxlength: LONGEST_NAME,
    autocomplete: "off",
    "aria-label": t("setup.name", { picture: kind }),
    oninput: ({ target }) => next.changePlayer(picture, { name: target.value }),
  };
  const props = { "aria-label": kind, "aria-pressed": Boolean(player), disabled: full };
  return h(
    "div.animal",
    playerButton({ picture }, () => next.togglePlayer(picture), props),
    player && [h("input", field), lowerTarget(player)],
  );
}

const scoringOption = (name) =>
  option("radio", name === next.draftScoring(), () => next.chooseScoring(name), `scoring.${name}`, "scoring");

function options(players) {
  const { one_sock_less } = next.draft.get();
  const vary = (on) => next.changeDraft({ one_sock_less: on });
  const upTo = (last) => Array.from({ length: last }, (_, index) => index + 1);
  const targets = upTo(PAIRS_TO_GRAB).map((count) => [count, count]);
  const ages = [
    [null, t("options.age_unknown")],
    ...upTo(MOST_PLAYERS).map((rank) => [rank, t("options.age_rank", { count: rank })]),
  ];
  const ofPlayer = ({ picture, name, target, age_rank }) =>
    h(
      "div.row",
      { key: picture, role: "group", "aria-label": name },
      face({ picture }),
      select(t("options.target"), targets, target, (value) => next.changePlayer(picture, { target: value })),
      select(t("options.age"), ages, age_rank, (value) => next.changePlayer(picture, { age_rank: value })),
    );
  return h(
    "details.card.options",
    h("summary", t("options.title")),
    option("checkbox", one_sock_less, vary, "options.less"),
    h(
      "fieldset",
      h("legend", t("options.players")),
      h("p.hint", t("options.players_note")),
      players.map(ofPlayer),
    ),
  );
}

function start() {
  if (isWorking("start")) return;
  const { one_sock_less, players } = next.draft.get();
  const scoring = next.draftScoring();
  const startGame = gameStarter({ players: next.draftPlayers(), scoring, one_sock_less });
  attempt(async () => {
    const game = await startGame();
    const ready = !cameraOn() || (hasRoomFor(players) && (await seat(game)));
    // Tomorrow's socks are another question.
    next.changeDraft({ players: players.map((player) => ({ ...player, matching_socks: false })) });
    go(ready ? "game" : "camera", game.id);
  }, "start");
}

// A game that another device has just started is this table's, and needs no second start.
onNews((before) => {
  const { latest } = state;
  const isNew =
    before.camera && latest && !(Date.parse(latest.created) <= Date.parse(before.latest?.changed));
  // By the address, as the screen follows that only a moment after this device's own start.
  if (isNew && location.hash.startsWith("#/setup") && !isWorking("start")) go("game", latest.id);
});
