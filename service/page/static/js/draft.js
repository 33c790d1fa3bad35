// The players and options of the next game. They are kept, as the same family usually plays again.

import { FEWEST_PLAYERS, PAIRS_TO_GRAB } from "/page/constants.js";
import { remembered } from "./state.js";
import { t } from "./words.js";

export const PICTURES = ["fox", "owl", "frog", "bear", "cat", "rabbit", "pig", "penguin"];

const newPlayer = (picture) => ({
  picture,
  name: "",
  target: PAIRS_TO_GRAB,
  age_rank: null,
  matching_socks: false,
});

export const draft = remembered("draft", {
  players: PICTURES.slice(0, FEWEST_PLAYERS).map(newPlayer),
  scoring: "standard",
  one_sock_less: false,
});

export const changeDraft = (changes) => draft.set({ ...draft.get(), ...changes });

const isForTwo = () => draft.get().players.length === 2;

/** With "standard" the loser of two takes a peg too, so two get the rule book's unless they insist. */
export function draftScoring() {
  const { scoring, standard_for_two } = draft.get();
  return scoring === "standard" && isForTwo() && !standard_for_two ? "open-count" : scoring;
}

export const chooseScoring = (scoring) => changeDraft({ scoring, standard_for_two: isForTwo() });

/** An animal that is taken out keeps its name and options, for when it plays again. */
export function togglePlayer(picture) {
  const { players, away = {} } = draft.get();
  const player = players.find((each) => each.picture === picture);
  if (!player) return changeDraft({ players: [...players, away[picture] ?? newPlayer(picture)] });
  const leaving = { ...player, matching_socks: false };
  changeDraft({ players: players.filter((each) => each !== player), away: { ...away, [picture]: leaving } });
}

export function changePlayer(picture, changes) {
  const change = (each) => (each.picture === picture ? { ...each, ...changes } : each);
  changeDraft({ players: draft.get().players.map(change) });
}

/** The players as the service takes them: one without a name is called after their picture. */
export function draftPlayers() {
  return draft
    .get()
    .players.map((each) => ({ ...each, name: each.name.trim() || t(`picture.${each.picture}`) }));
}
