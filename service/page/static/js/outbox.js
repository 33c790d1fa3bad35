// Every move that this device makes. It stays here, in order and in view, until the page shows it.

import { newKey, request, SLOW_MS } from "./api.js";
import { last } from "./game-link.js";
import { state, update } from "./state.js";
import { onNews, refresh } from "./stream.js";

// Between tries while the stream is well and a move still fails.
const RETRY_MS = 10_000;
/** Tells the service which moves are this page's own, and so need not have been seen. */
const SENDER = newKey();

/** The moves that may still arrive. They are sent one at a time. */
export let outbox = [];
/** The moves that the service has refused, for as long as the page says so. */
export let refused = [];

/** The game as the person saw it: an open dialog asks about the moment in which it was opened. */
export const seenGame = () => state.dialog?.game ?? state.game;

/**
 * Makes a move. However often it is sent it counts once, and not if what it changes is no longer as `game`
 * shows it. `player` says that it is only about their pairs. With `replaces`, it takes the place of their
 * photo, or the table's, if that has not got through.
 */
export function move(method, path, body, { game = seenGame(), player, replaces = false } = {}) {
  const entry = { method, path, body, game, player, file: body instanceof Blob, key: newKey() };
  const isTheirs = (old) => old.player?.index === player?.index;
  refused = refused.filter((old) => !isTheirs(old));
  const [first] = outbox;
  if (replaces && first?.file && first.failure && !first.sending && isTheirs(first)) dropFirst();
  // People tap again when nothing seems to happen, and that must not be a second try in the decider.
  const asked = (each) => each && JSON.stringify([each.game.id, each.path, each.body]);
  if (entry.file || asked(last(outbox)) !== asked(entry)) outbox.push(entry);
  sendNext();
}

/** Forgets the `outbox` or the `refused` moves. */
export function giveUp(moves) {
  moves.length = 0;
  update();
}

/** The moves for a player of the open game, or without one for its table, that may still arrive. */
export const onItsWay = (player) =>
  outbox.filter((entry) => entry.game.id === state.game.id && entry.player?.index === player?.index);

/** A round must not be scored on the strength of a move that never arrived. */
function dropFirst() {
  const [first, ...later] = outbox;
  outbox = later.filter((entry) => entry.player || entry.game.id !== first.game.id);
}

export async function sendNext() {
  update();
  const [entry] = outbox;
  if (!entry || entry.sending) return;
  const { method, path, body, game, key } = entry;
  const url = new URL(`/games/${game.id}${path}`, location);
  url.searchParams.set("seen", game.version);
  url.searchParams.set("sender", SENDER);
  entry.sending = true;
  setTimeout(() => Object.assign(entry, { slow: true }) && update(), SLOW_MS);
  const outcome = await request(method, url, body, { key }).catch((failure) => failure);
  if (outcome.mayPass) {
    Object.assign(entry, { failure: outcome, sending: false });
    setTimeout(() => outbox.includes(entry) && sendNext(), RETRY_MS);
    return update();
  }
  await refresh();
  if (outcome instanceof Error) {
    refused.push({ ...entry, failure: outcome, refusedAt: state.game?.version });
    dropFirst();
  } else outbox.shift();
  sendNext();
}

/** The notice of a refused move ends with its round or, if that was over already, with the next change. */
function isCurrent({ game, refusedAt }) {
  const { id, round, phase, version } = state.game ?? {};
  return (game.id === id && game.round === round && game.phase === phase) || refusedAt === version;
}

onNews((before) => {
  refused = refused.filter(isCurrent);
  if (before.offline && !state.offline) sendNext();
});
addEventListener("online", sendNext);
addEventListener("beforeunload", (event) => outbox.length && event.preventDefault());
