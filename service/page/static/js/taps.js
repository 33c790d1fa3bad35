// A tap acts on what its owner saw. So the second half of a double tap finds nothing under the finger, and a
// screen that came by itself takes no tap at first. The styles `tapped` and `resting` catch those taps.

// The longest that systems allow between the two halves of a double tap, and about a child's reaction time.
const REST_MS = 500;
// A screen that comes this soon after a tap is the one that the person is waiting for.
const ANSWER_MS = 1500;

const timers = {};
let tappedAt = -Infinity;

function forAMoment(style) {
  document.body.classList.add(style);
  clearTimeout(timers[style]);
  timers[style] = setTimeout(() => document.body.classList.remove(style), REST_MS);
}

/** To be called when other buttons have taken the place of those that were there. */
export const rest = () => forAMoment(performance.now() - tappedAt < ANSWER_MS ? "tapped" : "resting");

function noteTap({ detail, target, clientX, clientY }) {
  // Keys make clicks too, with no place. In a field, a double tap selects a word.
  if (!detail || !target.closest("button, a, summary, label:not(.field)")) return;
  tappedAt = performance.now();
  document.body.style.setProperty("--tap-x", `${clientX}px`);
  document.body.style.setProperty("--tap-y", `${clientY}px`);
  forAMoment("tapped");
}

addEventListener("click", noteTap, { capture: true });
