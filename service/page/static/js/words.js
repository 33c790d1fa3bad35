// The page's words. Each language is one folder in the package's strings/.

import { STRINGS } from "/page/constants.js";
import { remembered } from "./state.js";

const RIGHT_TO_LEFT = /[\u0590-\u08ff\u200f\u202a-\u202e\u2066-\u2069]/;
export const LANGUAGES = Object.keys(STRINGS);
const preferred = navigator.languages.map((tag) => tag.slice(0, 2)).find((tag) => LANGUAGES.includes(tag));
const chosen = remembered("language", preferred ?? "en");

export const language = () => (LANGUAGES.includes(chosen.get()) ? chosen.get() : "en");

export const setLanguage = chosen.set;

export const known = (key) => key in STRINGS[language()];

/** The text for a key, with {places} filled from `values`. For a `count` of 1, "key.one" is used if it exists. */
export function t(key, values = {}) {
  const words = STRINGS[language()];
  const text = (values.count === 1 && words[`${key}.one`]) || words[key];
  if (text === undefined) console.error(`No text for ${key}`);
  return (text ?? key).replace(/\{(\w+)\}/g, (_, place) => isolated(String(values[place])));
}

export function listed(names) {
  const all = names.map(isolated);
  const last = all.pop() ?? "";
  return all.length ? `${all.join(", ")} ${t("and")} ${last}` : last;
}

// A name that runs from right to left must not turn the sentence around it.
const isolated = (text) => (RIGHT_TO_LEFT.test(text) ? `\u2068${text}\u2069` : text);
