// Sending a player's photo to the game.

import { move, onItsWay } from "../outbox.js";
import { busy } from "../parts/art.js";
import { photoButton } from "../parts/controls.js";
import { state } from "../state.js";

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
