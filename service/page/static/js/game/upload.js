// Sending photos to the game: of one player's pairs, or of the whole table.

import { move, onItsWay } from "../outbox.js";
import { busy } from "../parts/art.js";
import { photoButton } from "../parts/controls.js";
import { remembered, state } from "../state.js";

/** The game whose table this device photographs. */
const photographs = remembered("photographs", null);

export const isPhotographer = () => photographs.get() === state.game.id;

/** Whether a photo of that player's pairs, or without one of the table, is being judged. */
export const isJudging = (player) => onItsWay(player).some((entry) => entry.file && !entry.failure);

/** Gives a function that sends a photo. It is of the grab that shows now, even if the game moves on. */
export function photoSender(player) {
  const { game } = state;
  const part = player
    ? `/${game.phase === "decider" ? "decider" : "round"}/players/${player.index}`
    : "/round";
  return (file) => {
    if (!player) photographs.set(game.id);
    move("POST", `${part}/photo`, file, { game, player, replaces: true });
  };
}

/** The button for a player's photo or, while one is being judged, hopping socks. */
export function playerPhoto(player, text, look = "quiet") {
  const props = { class: look, "aria-label": `${text}: ${player.name}` };
  return isJudging(player) ? busy() : photoButton(text, photoSender(player), props);
}
