// The one bar that says what went wrong or is still under way, and offers to try again.

import { isSlow } from "../api.js";
import { h } from "../dom.js";
import { giveUp, outbox, refused, sendNext } from "../outbox.js";
import { state, update } from "../state.js";
import { t } from "../words.js";
import { busy, monster } from "./art.js";
import { iconButton } from "./controls.js";

export function problemBar() {
  const { problem, offline } = state;
  const [first] = outbox;
  const stuck = first?.failure && first;
  if (refused.length) {
    const texts = [...refused.map((entry) => about("lost", entry)), ...refused.map((it) => it.failure.text)];
    return bar(texts, { dismiss: () => giveUp(refused) });
  }
  if (problem && !(stuck && problem.failure.code === "offline"))
    return bar([problem.failure.text], { retry: problem.retry, dismiss: () => update({ problem: null }) });
  if (stuck) {
    const what = outbox.length > 1 ? t("unsent.many", { count: outbox.length }) : about("unsent", stuck);
    return bar(
      [what, stuck.failure.text],
      stuck.sending ? {} : { retry: sendNext, cancel: () => giveUp(outbox) },
    );
  }
  if (offline) return bar([offline.code === "offline" ? t("reconnecting") : offline.text]);
  if (first?.slow && outbox.some((entry) => !entry.file)) return h("div.problem", busy(t("sending")));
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
    cancel && iconButton("bin", t("unsent.cancel"), cancel),
    dismiss && iconButton("close", t("dismiss"), dismiss),
  );
}
