// Who grabbed the monster, and taking the count out of the camera's hands.

import { move, seenGame } from "../outbox.js";
import { playerButton, quietButton, row } from "../parts/controls.js";
import { askFirst, closeDialog, closing, openDialog } from "../parts/dialog.js";
import { play } from "../sound.js";
import { state } from "../state.js";
import { t } from "../words.js";

/** `name` is null for nobody. */
export const grab = (name) => move("PUT", "/round/grabber", { grabber: name });

/** The keys 1 to 6. */
export const grabKeys = () =>
  Object.fromEntries(state.game.players.map((each) => [each.index + 1, closing(() => grab(each.name))]));

/** Naming the grabber again ends the questions, so that no correction scores the round by itself. */
export const startFixing = () => grab(seenGame().open_round.grabber);

/** The answers to who grabbed. `then` follows each. */
export function grabbers(then) {
  const choose = ({ name }) => {
    grab(name);
    then();
  };
  const nobody = quietButton("close", t("grab.nobody"), () => choose({ name: null }));
  return [row(state.game.players.map((each) => playerButton(each, choose))), row(nobody)];
}

export function askWhoGrabbed() {
  play("grab");
  openDialog(() => ({ title: t("grab.who"), keys: grabKeys(), body: grabbers(closeDialog) }));
}

export function isUncounted() {
  const { table, spreads } = state.game.open_round;
  return !table && spreads.every((spread) => !spread.source);
}

export const cancelButton = () => quietButton("back", t("cancel.title"), cancelGrab);

function cancelGrab() {
  const clear = () => move("DELETE", "/round");
  if (isUncounted()) return clear();
  askFirst("cancel", "back", clear);
}
