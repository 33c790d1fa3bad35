// Every move that this device makes. It stays here, in order and in view, until the page shows it.

import { newKey, request, SLOW_MS } from "./api.js";
import { state, update } from "./state.js";
import { catchUp, onNews } from "./stream.js";

// Between tries while the stream is well and a move still fails.
const RETRY_MS = 10_000;
/** Tells the service which moves are this page's own, and so need not have been seen. */
const SENDER = newKey();

export let outbox = [];

/** The game as the person saw it: an open dialog asks about the moment in which it was opened. */
export const seenGame = () => state.dialog?.game ?? state.game;

/**
 * Makes a move. However often it is sent it counts once, and not if what it changes is no longer as `game`
 * shows it. `player` says that it is only about their pairs, so that it need not wait for other players'
 * moves. With `replaces`, it takes the place of their earlier moves that have not got through.
 */
export function move(method, path, body, { game = seenGame(), player, replaces = false } = {}) {
  const file = body instanceof Blob;
  const signature = JSON.stringify([game.id, method, path, body]);
  const entry = { method, path, body, game, player, file, signature, key: newKey() };
  const settled = (old) =>
    old.failure &&
    !old.sending &&
    old.player?.index === player?.index &&
    ((replaces && (player || old.file)) || isRefused(old));
  outbox.filter(settled).forEach(drop);
  // A second tap on the same thing is the same move.
  if (file || outbox.at(-1)?.signature !== signature) outbox.push(entry);
  tryAgain();
}

export const isRefused = ({ failure }) => Boolean(failure) && !failure.mayPass;

/** Sends again whatever failed for a reason that may have passed. */
export function tryAgain() {
  for (const entry of outbox) if (!isRefused(entry)) entry.due = true;
  sendNext();
}

export function giveUp(entries) {
  entries.forEach(drop);
  sendNext();
}

function drop(entry) {
  if (!isRefused(entry)) dropFollowers(entry);
  outbox = outbox.filter((each) => each !== entry);
}

/** The moves for a player of the open game that may still arrive. */
export const onItsWay = ({ index }) =>
  outbox.filter(
    (entry) => entry.game.id === state.game.id && entry.player?.index === index && !isRefused(entry),
  );

/** A round must not be scored on the strength of a move that never arrived. */
function dropFollowers(entry) {
  const later = outbox.slice(outbox.indexOf(entry) + 1);
  outbox = outbox.filter((each) => !later.includes(each) || each.player || !isBehind(each, entry));
}

const isBehind = (entry, earlier) =>
  !entry.sending &&
  !isRefused(entry) &&
  entry.game.id === earlier.game.id &&
  (!entry.player || !earlier.player || entry.player.index === earlier.player.index);

function sendNext() {
  outbox.forEach((entry, at) => {
    const blocked = outbox.slice(0, at).some((earlier) => !isRefused(earlier) && isBehind(entry, earlier));
    if (entry.due && !entry.sending && !blocked) send(entry);
  });
  update();
}

async function send(entry) {
  const { method, path, body, game, key } = entry;
  const url = new URL(`/games/${game.id}${path}`, location);
  url.searchParams.set("seen", game.version);
  url.searchParams.set("sender", SENDER);
  entry.sending = true;
  const timer = setTimeout(() => {
    entry.slow = true;
    update();
  }, SLOW_MS);
  try {
    await catchUp(await request(method, url, body, key));
    outbox = outbox.filter((each) => each !== entry);
  } catch (failure) {
    entry.failure = failure;
    if (isRefused(entry)) dropFollowers(entry);
    else setTimeout(() => outbox.includes(entry) && !entry.sending && tryAgain(), RETRY_MS);
  }
  clearTimeout(timer);
  entry.sending = entry.due = false;
  sendNext();
}

onNews((before) => before.offline && !state.offline && tryAgain());
addEventListener("online", tryAgain);
addEventListener("beforeunload", (event) => !outbox.every(isRefused) && event.preventDefault());
