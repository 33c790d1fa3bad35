// The one bar that says what went wrong or is still under way, and offers to try again.

import { isSlow } from "../api.js";
import { h } from "../dom.js";
import { giveUp, isRefused, outbox, tryAgain } from "../outbox.js";
import { state, update } from "../state.js";
import { t } from "../words.js";
import { busy, monster } from "./art.js";
import { iconButton } from "./controls.js";

export function problemBar() {
  const { problem, offline } = state;
  const refused = outbox.filter(isRefused);
  const waiting = outbox.filter((entry) => !isRefused(entry));
  const stuck = waiting.find((entry) => entry.failure);
  if (refused.length) {
    const texts = [...refused.map((entry) => about("lost", entry)), ...refused.map((it) => it.failure.text)];
    return bar(texts, { dismiss: () => giveUp(refused) });
  }
  if (problem && !(stuck && problem.failure.code === "offline"))
    return bar([problem.failure.text], { retry: problem.retry, dismiss: () => update({ problem: null }) });
  if (stuck) {
    const what = waiting.length > 1 ? t("waiting.many", { count: waiting.length }) : about("waiting", stuck);
    return bar(
      [what, stuck.failure.text],
      stuck.sending ? {} : { retry: tryAgain, cancel: () => giveUp(waiting) },
    );
  }
  if (offline) return bar([offline.code === "offline" ? t("reconnecting") : offline.text]);
  if (waiting.some((entry) => entry.slow && !entry.file)) return h("div.problem", busy(t("sending")));
  return isSlow() && h("div.problem", busy(t("loading")));
}

function about(fate, { player, file }) {
  return player ? t(`${fate}.${file ? "photo" : "count"}`, player) : t(`${fate}.${file ? "table" : "move"}`);
}

function bar(texts, { retry, cancel, dismiss } = {}) {
  return h(
    "div.problem",
    { role: "alert" },
    monster("odd"),
    h("p", [...new Set(texts)].join(" ")),
    retry && iconButton("again", t("retry"), retry, { class: "round go" }),
    cancel && iconButton("bin", t("waiting.cancel"), cancel),
    dismiss && iconButton("close", t("dismiss"), dismiss),
  );
}
