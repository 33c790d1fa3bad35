// Sending photos to the game: of one player's pairs, or of the whole table.

import { move, onItsWay, outbox } from "../outbox.js";
import { busy } from "../parts/art.js";
import { button, photoButton, takePhoto } from "../parts/controls.js";
import { remembered, state } from "../state.js";

/** The game whose table this device photographs. */
const photographs = remembered("photographs", null);
/** The game as it was when a photo was last asked for. */
let asked = null;

/** The button for a player's photo or, while one is being judged, hopping socks. */
export function playerPhoto(player, text, props = {}) {
  if (onItsWay(player).some((entry) => entry.file && !entry.failure)) return busy();
  // The game may move on while the phone's camera is open, and the photo is of the grab that was showing.
  const onclick = () => (asked = state.game);
  const send = (file) => {
    const game = asked?.id === state.game.id ? asked : state.game;
    const path = `/${game.phase === "decider" ? "decider" : "round"}/players/${player.index}/photo`;
    asked = null;
    move("POST", path, file, { game, player, replaces: true });
  };
  return photoButton(text, send, { label: `${text}: ${player.name}`, onclick, ...props });
}

export const isPhotographer = () => photographs.get() === state.game.id;

export const tableIsOnItsWay = () =>
  outbox.some(({ game, file, player, failure }) => game.id === state.game.id && file && !player && !failure);

export function sendTable(file, game = state.game) {
  photographs.set(game.id);
  move("POST", "/round/photo", file, { game, replaces: true });
}

export function photographTable() {
  const { game } = state;
  takePhoto((file) => sendTable(file, game));
}

export const tablePhoto = (text, props) => button("photo", text, photographTable, props);
