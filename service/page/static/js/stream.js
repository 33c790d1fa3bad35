// The one stream from the service. Only it sets `game`, `camera`, `latest` and `unfinished` in the state,
// so they are always of the same moment.

import { Failure, request } from "./api.js";
import { state, update } from "./state.js";

const RECONNECT_MS = 1500;
// The service sends something every ten seconds.
const SILENCE_MS = 15_000;

let stream = null;
let timer = 0;

/** Calls the listener after each message or failure, with the state as it was before. */
export const onNews = (listener, options) =>
  addEventListener("service-news", ({ detail }) => listener(detail), options);

export const nextNews = () => new Promise((resolve) => onNews(resolve, { once: true }));

/** Resolves once the state holds all that has happened so far, or the stream has failed. */
export async function refresh() {
  connect();
  if (stream) await nextNews();
}

// A phone that slept may hold a dead stream, and a hidden tab should not hold one of the browser's six.
document.addEventListener("visibilitychange", connect);
addEventListener("online", connect);

function connect() {
  hangUp();
  if (document.hidden) return;
  const { gameId } = state.route;
  stream = new EventSource(gameId ? `/page/events?game=${gameId}` : "/page/events");
  stream.onmessage = (message) => receive(JSON.parse(message.data));
  stream.onerror = diagnose;
  timer = setTimeout(() => fail(new Failure("offline")), SILENCE_MS);
}

function hangUp() {
  stream?.close();
  stream = null;
  clearTimeout(timer);
}

function receive({ failure, ...parts }) {
  if (failure) return fail(new Failure(failure.code, failure.status));
  clearTimeout(timer);
  timer = setTimeout(connect, SILENCE_MS);
  const outdated = state.offline && state.problem?.failure.code === "offline" && state.problem;
  tell({ ...parts, offline: false, ...(outdated && { problem: null }) });
  // A tap is easily made again, but the socks of a photo may have been put away.
  if (outdated?.failure?.ofPhoto) outdated.retry();
}

/** A stream that fails does not say why, so an ordinary request is asked. */
async function diagnose() {
  hangUp();
  const failure = await request("GET", "/games?limit=1").then(
    () => null,
    (error) => error,
  );
  if (!stream) fail(failure ?? new Failure("offline"));
}

function fail(offline) {
  hangUp();
  timer = setTimeout(connect, RECONNECT_MS);
  tell({ offline });
}

function tell(changes) {
  const before = { ...state };
  update(changes);
  dispatchEvent(new CustomEvent("service-news", { detail: before }));
}
