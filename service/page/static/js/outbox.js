// Every move that this device makes. It stays here, in order and in view, until the service has taken it.

import { newKey, request } from "./api.js";
import { receive } from "./game-link.js";
import { state, update } from "./state.js";

// A move that takes longer than this is said to be on its way.
const SLOW_MS = 1000;

export let outbox = [];

/** The game as the person saw it: an open dialog asks about the moment in which it was opened. */
export const seenGame = () => state.dialog?.game ?? state.game;

/**
 * Makes a move. However often it is sent, it counts once, and never in a later grab than `game` shows.
 * `body` may be a function, for a move that builds on those before it. `player` says that it is only about
 * their pairs, so that it need not wait for other players' moves; with `replaces`, it is their whole count.
 */
export function move(method, path, body, { game = seenGame(), player, replaces = false } = {}) {
  const file = body instanceof Blob;
  const signature = JSON.stringify([game.id, method, path, typeof body === "function" ? body() : body]);
  const entry = { method, path, body, game, player, file, signature, key: newKey() };
  const settled = (old) =>
    old.failure &&
    old.player?.index === player?.index &&
    ((replaces && (player || old.file)) || !old.failure.mayPass);
  outbox.filter(settled).forEach(drop);
  // A second tap on the same thing is the same move.
  if (file || outbox.at(-1)?.signature !== signature) outbox.push(entry);
  tryAgain();
}

export const undo = () => move("POST", "/undo", { version: seenGame().version });

/** Sends again whatever failed for a reason that may have passed. */
export function tryAgain() {
  for (const entry of outbox) if (entry.failure?.mayPass) entry.failure = null;
  sendNext();
}

export function giveUp(entry) {
  drop(entry);
  sendNext();
}

function drop(entry) {
  if (isAlive(entry)) dropFollowers(entry);
  outbox = outbox.filter((each) => each !== entry);
}

/** The moves for a player of the open game that may still arrive. */
export const onItsWay = ({ index }) =>
  outbox.filter(
    (entry) => entry.game.id === state.game.id && entry.player?.index === index && isAlive(entry),
  );

const isAlive = ({ failure }) => !failure || failure.mayPass;

/** A round must not be scored on the strength of a move that never arrived. */
function dropFollowers(entry) {
  const later = outbox.slice(outbox.indexOf(entry) + 1);
  outbox = outbox.filter((each) => !later.includes(each) || each.player || !isWaitingFor(each, entry));
}

const isWaitingFor = (entry, earlier) =>
  !entry.sending &&
  !entry.failure &&
  entry.game.id === earlier.game.id &&
  (!entry.player || !earlier.player || entry.player.index === earlier.player.index);

function sendNext() {
  outbox.forEach((entry, at) => {
    const blocked = outbox.slice(0, at).some((earlier) => isAlive(earlier) && isWaitingFor(entry, earlier));
    if (!entry.sending && !entry.failure && !blocked) send(entry);
  });
  update();
}

async function send(entry) {
  const { method, path, game, key } = entry;
  if (typeof entry.body === "function") entry.body = entry.body();
  entry.sending = true;
  const timer = setTimeout(() => {
    entry.slow = true;
    update();
  }, SLOW_MS);
  try {
    receive(await request(method, `/games/${game.id}${path}?seen=${game.version}`, entry.body, key));
    outbox = outbox.filter((each) => each !== entry);
  } catch (failure) {
    entry.failure = failure;
    if (!failure.mayPass) dropFollowers(entry);
  }
  clearTimeout(timer);
  entry.sending = false;
  sendNext();
}

addEventListener("service-back", tryAgain);
addEventListener("beforeunload", (event) => outbox.some(isAlive) && event.preventDefault());
