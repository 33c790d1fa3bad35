// A tap acts on what its owner saw. So whatever has just appeared under a finger takes no tap at first.

// The longest that systems allow between the two halves of a double tap, and about a child's reaction time.
const REST_MS = 500;

let timer = 0;

/** Makes the whole page deaf to taps for a moment. */
export function rest() {
  document.body.classList.add("resting");
  clearTimeout(timer);
  timer = setTimeout(() => document.body.classList.remove("resting"), REST_MS);
}

/** An action that a double tap must not do twice, though it leaves the screen as it is. */
export const once = (action) => (value) => {
  rest();
  return action(value);
};
