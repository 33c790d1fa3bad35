// All that the page knows. Screens are functions of it, and every change redraws them.

export const state = {
  /** { screen, gameId }, as the address says. */
  route: null,
  game: null,
  camera: null,
  /** The game that was played last, and those that are not over. */
  latest: null,
  unfinished: [],
  /** False, or the Failure that keeps the service's news away. */
  offline: false,
  /** { failure, retry } for the last thing that went wrong. */
  problem: null,
  /** The open dialog: { describe, lasting, game }. */
  dialog: null,
  /** The values that are `remembered`, by name. */
  kept: {},
};

let draw = () => {};
let pending = false;

export function onChange(listener) {
  draw = listener;
}

export function update(changes = {}) {
  Object.assign(state, changes);
  if (pending) return;
  pending = true;
  queueMicrotask(() => {
    pending = false;
    draw();
  });
}

/** The address of a screen. It keeps the open game, unless it is given another or null. */
export function address(screen, gameId = state.route.gameId) {
  return gameId ? `#/${screen}/${gameId}` : `#/${screen}`;
}

export function go(screen, gameId) {
  location.hash = address(screen, gameId);
}

const STORAGE_PREFIX = "sockcheck.1.";

/** A value that outlasts a reload, where the browser allows storage. */
export function remembered(name, initial) {
  try {
    state.kept[name] = JSON.parse(localStorage.getItem(STORAGE_PREFIX + name));
  } catch {
    // Storage is switched off or damaged, so start afresh.
  }
  return {
    get: () => state.kept[name] ?? initial,
    set(next) {
      state.kept[name] = next;
      try {
        localStorage.setItem(STORAGE_PREFIX + name, JSON.stringify(next));
      } catch {
        // The value still holds until the page is closed.
      }
      update();
    },
  };
}
