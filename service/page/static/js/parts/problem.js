// Says what went wrong or is still on its way, and offers to try again.

import { h } from "../dom.js";
import { giveUp, outbox, tryAgain } from "../outbox.js";
import { state, update } from "../state.js";
import { t } from "../words.js";
import { busy, monster } from "./art.js";
import { button, iconButton } from "./controls.js";

export function problemBar() {
  const { problem, offline } = state;
  const failed = outbox.filter((entry) => entry.failure);
  const lines = failed.map(lostMove);
  if (problem) lines.push(line(problem.failure.text, problem.retry, () => update({ problem: null })));
  if (offline && !lines.length)
    lines.push(line(offline.code === "offline" ? t("reconnecting") : offline.text));
  if (!lines.length && outbox.some((entry) => entry.slow && !entry.file))
    lines.push(h("div.problem", busy(t("sending"))));
  return lines.length > 0 && h("div.problems", lines);
}

function lostMove(entry) {
  const { failure, player, file } = entry;
  const what = player ? t(file ? "lost.photo" : "lost.count", player) : t(file ? "lost.table" : "lost.move");
  return line(`${what} ${failure.text}`, failure.mayPass && tryAgain, () => giveUp(entry));
}

function line(text, retry, dismiss) {
  return h(
    "div.problem",
    { role: "alert" },
    monster("odd"),
    h("p", text),
    retry && button("again", t("retry"), retry, { class: "go" }),
    dismiss && iconButton("close", t("dismiss"), dismiss),
  );
}
