// The reveal: the grabber's pairs one by one, then everyone else's odd ones.

import { h } from "../dom.js";
import { player } from "../game-link.js";
import { face, firm, monster, sign } from "../parts/art.js";
import { button, iconButton, row } from "../parts/controls.js";
import { explanations, largePair, verdictText } from "../parts/pair.js";
import { shotOf } from "../photos.js";
import { remembered, state, update } from "../state.js";
import { t } from "../words.js";
import { examine } from "./correct.js";

// How long a pair stays. A child needs a while to find the ring on both socks.
const SHOWN_MS = { match: 1300, unsure: 2500, odd: 5000 };
// The pegs are shown at least this long afterwards, even if the table has been cleared meanwhile.
const LINGER_MS = 4000;
// Far more than one round can hold.
const IDS_KEPT = 200;

const revealed = remembered("revealed", []);
const paused = remembered("paused", false);
let timer = 0;
let lingering = 0;

function toReveal({ grabber, spreads }) {
  // A restart loses the photos, and with them all that there was to show.
  const pictured = spreads.filter((spread) => spread.photo);
  return pictured
    .sort((one, other) => (other.player === grabber) - (one.player === grabber))
    .flatMap((spread) => spread.pairs.map((pair) => ({ spread, pair })))
    .filter(({ spread, pair }) => pair.seen && (spread.player === grabber || pair.seen === "odd"));
}

const isNew = ({ pair }) => !revealed.get().includes(pair.id) && !pair.ruling;

export const unrevealed = (round) => toReveal(round).some(isNew);

export const justRevealed = () => lingering !== 0;

function turnOver(entries) {
  clearTimeout(timer);
  clearTimeout(lingering);
  lingering = setTimeout(() => {
    lingering = 0;
    update();
  }, LINGER_MS);
  revealed.set([...revealed.get(), ...entries.map(({ pair }) => pair.id)].slice(-IDS_KEPT));
}

export function revealScreen(round) {
  const all = toReveal(round);
  const current = all.find(isNew);
  const { spread, pair } = current;
  const theirs = all.filter((entry) => entry.spread === spread);
  const shot = shotOf(spread.photo);
  const next = () => turnOver([current]);
  const wait = () => {
    clearTimeout(timer);
    const held = () => paused.get() || state.dialog || document.hidden || shotOf(spread.photo) === undefined;
    timer = setTimeout(() => (held() ? wait() : next()), SHOWN_MS[firm(pair.verdict)]);
  };
  const pause = () => paused.set(!paused.get());
  const slot = (entry) =>
    h("li", { key: entry.pair.id }, (entry === current || !isNew(entry)) && sign(entry.pair.verdict));
  return {
    name: "reveal",
    title: t("reveal.title", { name: spread.player }),
    step: pair.id,
    // The pairs turn over by themselves, and the buttons must work meanwhile.
    controls: "reveal",
    said: [verdictText(pair), ...explanations(pair)].join(" "),
    tune: firm(pair.verdict),
    enter: wait,
    keys: { ArrowRight: next },
    body: [
      h("div.progress", { "aria-hidden": true }, face(player(spread.player)), h("ol", theirs.map(slot))),
      h(
        "div.stage",
        largePair(pair, shot, () => examine(pair.id)),
        monster(pair.verdict),
      ),
      row(
        iconButton("fix", t("correct.open"), () => examine(pair.id)),
        iconButton(paused.get() ? "play" : "pause", t("reveal.pause"), pause, {
          "aria-pressed": paused.get(),
        }),
        button("next", t("next"), next, { class: "go" }),
        iconButton("skip", t("reveal.skip"), () => turnOver(all)),
      ),
    ],
  };
}
