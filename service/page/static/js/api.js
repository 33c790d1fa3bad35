// Requests to the service, and what the page says when one fails.

import { update } from "./state.js";
import { known, t } from "./words.js";

// Long enough for a large photo over poor Wi-Fi; a phone that slept can otherwise wait for ever.
const UPLOAD_MS = 300_000;
const REQUEST_MS = 30_000;
/** Anything that takes longer than this gets a sign that it is under way. */
export const SLOW_MS = 1000;

/** `code` is that of the service's problem `document`, or "offline". `ofPhoto` if a photo got no answer. */
export class Failure extends Error {
  constructor(code, status = 0, document = {}) {
    super(code);
    Object.assign(this, { code, status, document });
  }

  /** The document's own sentence is English, and meant for programmers. */
  get text() {
    return t(known(`problem.${this.code}`) ? `problem.${this.code}` : "problem.other", this);
  }

  get mayPass() {
    return this.status === 0 || this.status === 408 || this.status === 503;
  }
}

/**
 * Sends a Blob as it is and anything else as JSON. Resolves to JSON or a Blob, or rejects with a Failure.
 * A request that is repeated with the same `key` counts once. `patience` is in milliseconds.
 */
export async function request(method, path, body, { key, patience } = {}) {
  const file = body instanceof Blob;
  const headers = {
    ...(body && { "Content-Type": file ? "application/octet-stream" : "application/json" }),
    ...(key && { "Idempotency-Key": key }),
  };
  const waiting = new AbortController();
  const { signal } = waiting;
  const timer = setTimeout(() => waiting.abort(), patience ?? (file ? UPLOAD_MS : REQUEST_MS));
  let reply, content;
  try {
    reply = await fetch(path, { method, headers, signal, body: file ? body : JSON.stringify(body) });
    content = await (reply.headers.get("Content-Type")?.includes("json") ? reply.json() : reply.blob());
  } catch {
    throw Object.assign(new Failure("offline"), { ofPhoto: file });
  } finally {
    clearTimeout(timer);
  }
  if (!reply.ok) throw new Failure(content.code, reply.status, content);
  return content;
}

/** crypto.randomUUID needs HTTPS, which a phone on the home network does not have. */
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

const jobs = new Set();

/** Whether work of that name is under way. */
export const isWorking = (name) => [...jobs].some((job) => job.name === name);

/** Whether work that no screen shows has taken long enough for a sign. */
export const isSlow = () => [...jobs].some((job) => !job.name && job.slow);

/**
 * Runs the work. If it fails, shows why, and offers to run it again where that could help. A screen that
 * shows the wait itself gives the work a `name`.
 */
export async function attempt(work, name) {
  const job = { name };
  jobs.add(job);
  setTimeout(() => jobs.has(job) && Object.assign(job, { slow: true }) && update(), SLOW_MS);
  update({ problem: null });
  try {
    return await work();
  } catch (failure) {
    if (!(failure instanceof Failure)) throw failure;
    update({ problem: { failure, retry: failure.mayPass && (() => attempt(work, name)) } });
  } finally {
    jobs.delete(job);
    update();
  }
}

// More than the photos of two rounds of six players.
const KEPT = 16;
const loaded = new Map();

/** What `load` resolves to, for a screen to show: undefined until then, and null if it fails. */
export function loadOnce(key, load) {
  if (loaded.has(key)) return loaded.get(key);
  loaded.set(key, undefined);
  if (loaded.size > KEPT) loaded.delete([...loaded.keys()][0]);
  const keep = (value) => loaded.set(key, value) && update();
  load().then(keep, () => keep(null));
}

addEventListener("hashchange", () => loaded.clear());
// A phone that lost the Wi-Fi for a moment asks again when it is next looked at.
for (const event of ["online", "click"])
  addEventListener(event, () => loaded.forEach((value, key) => value === null && loaded.delete(key)));

/** Has the browser save a file that the service makes. */
export function download(name, method, path, body) {
  return attempt(async () => {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await request(method, path, body));
    link.download = name;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), REQUEST_MS);
  });
}
