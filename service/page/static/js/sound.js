// Optional sound: little tunes made on the spot, and the page read aloud for those who cannot read.

import { wordsOf } from "./dom.js";
import { remembered, update } from "./state.js";
import { language } from "./words.js";

// Semitones above middle C. Good news goes up, and bad news goes down.
const TUNES = {
  call: [7, 7, 4, 9, 7],
  grab: [-5, -8, -5, -12],
  match: [12, 19],
  odd: [3, 2, 1, -4],
  unsure: [7, 5, 10],
  peg: [12, 16, 19],
  win: [0, 4, 7, 12, 7, 12, 16, 24],
};
const NOTE_S = 0.14;
const MIDDLE_C_HZ = 261.63;

/** What is read aloud wherever it appears: questions, warnings, problems and what the monster says. */
const SPOKEN = [
  ".sheet > h2, .sheet > p:not(.link), .asking h2, .spoken, div.bubble, .large-pair figcaption span",
  ".advice li, .problem p, .filming p, .picture .status, .scoring legend, .scoring :checked + span > *",
].join();

export const soundOn = remembered("sound", false);
let audio = null;
/** All that has been read aloud in a moment of a screen, or in a dialog. */
let heard = new WeakMap();

export const soundIcon = () => (soundOn.get() ? "sound-on" : "sound-off");

export function toggleSound() {
  soundOn.set(!soundOn.get());
  heard = new WeakMap();
  window.speechSynthesis?.cancel();
  // By then this very tap has woken the browser's audio.
  setTimeout(play, 100, "peg");
}

// Browsers let sound start only from a tap or a key, and an iPad wants the first words from one too.
function wake() {
  if (!soundOn.get()) return;
  if (!audio) speak("");
  // eslint-disable-next-line compat/compat -- Safari 14.0 has it under the other name.
  const Context = window.AudioContext ?? window.webkitAudioContext;
  if (Context) (audio ??= new Context()).resume();
}

addEventListener("click", wake);
addEventListener("keyup", wake);

export function play(tune) {
  if (!soundOn.get() || audio?.state !== "running") return;
  TUNES[tune]?.forEach((semitones, beat) => {
    const start = audio.currentTime + beat * NOTE_S;
    const [tone, volume] = [audio.createOscillator(), audio.createGain()];
    tone.type = "triangle";
    tone.frequency.value = MIDDLE_C_HZ * 2 ** (semitones / 12);
    volume.gain.setValueAtTime(0, start);
    volume.gain.linearRampToValueAtTime(0.25, start + 0.01);
    volume.gain.exponentialRampToValueAtTime(0.001, start + 2 * NOTE_S);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 2 * NOTE_S);
  });
}

/** One of the device's own voices. Others would send the children's names to a server. */
export const voice = () =>
  window.speechSynthesis?.getVoices().find((each) => each.localService && each.lang.startsWith(language()));

// Some browsers learn of their voices only after the page has started.
if (window.speechSynthesis) speechSynthesis.onvoiceschanged = () => update();

/** Says the text after those that are being said or, with `interrupt`, in their place. */
export function speak(text, { interrupt = false } = {}) {
  const own = voice();
  if (!own) return;
  if (interrupt) speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { voice: own, lang: own.lang }));
}

/** Reads the `headline` and all that is spoken within the element, each once in a `moment` (any object). */
export function readAloud(moment, element, headline) {
  if (!soundOn.get() || !voice()) return;
  for (const text of [headline, ...[...element.querySelectorAll(SPOKEN)].map(wordsOf)]) {
    const before = heard.get(moment) ?? "";
    if (!text || before.includes(text)) continue;
    speak(text, { interrupt: !before });
    heard.set(moment, `${before} ${text}`);
  }
}
