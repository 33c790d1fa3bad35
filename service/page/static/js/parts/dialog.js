// The one dialog that can be open.

import { h } from "../dom.js";
import { state, update } from "../state.js";
import { known, t } from "../words.js";
import { button, iconButton, row } from "./controls.js";
import { problemBar } from "./problem.js";

/**
 * `describe` returns { title, body } and perhaps `keys`, or nothing once its subject is gone. A `lasting`
 * one outlives the screen, and follows the game; any other is about the game as it is now.
 */
export function openDialog(describe, { lasting = false } = {}) {
  // An earlier failure would show in the dialog, as if it were about that.
  update({ dialog: { describe, lasting, game: lasting ? null : state.game }, problem: null });
}

export function closeDialog() {
  // Closing it, rather than just removing it, gives the focus back to the button that opened it.
  document.querySelector("dialog")?.close?.();
  update({ dialog: null });
}

/** An action that answers the dialog, and closes it unless the answer has opened another. */
export const closing = (action) => (value) => {
  const answered = state.dialog;
  action(value);
  if (state.dialog === answered) closeDialog();
};

/** Asks with the strings of a `topic`: a title, a text, and a yes and perhaps a no that say what they do. */
export function askFirst(topic, picture, action, values, text = t(`${topic}.text`, values)) {
  const yes = button(picture, t(`${topic}.yes`), closing(action), { class: "go" });
  const no = button("close", t(known(`${topic}.no`) ? `${topic}.no` : "keep"), closeDialog);
  openDialog(() => ({ title: t(`${topic}.title`, values), body: [h("p", text), row(yes, no)] }));
}

/** A dialog has an entry in the history, so that Back closes it. This is its address while it is current. */
let entryAt = history.state && location.href;

function show(element) {
  // Safari 14 knows no dialogs. There the styles alone lay it over the page.
  element.showModal?.();
  if (!history.state) history.pushState("dialog", "");
  entryAt = location.href;
}

addEventListener("popstate", () => {
  const leftEntry = !history.state && entryAt === location.href;
  entryAt = history.state && location.href;
  // The entry of a dialog that was closed by a tap must not swallow the next Back.
  if (leftEntry) state.dialog ? closeDialog() : history.back();
});

export function dialog() {
  const content = state.dialog?.describe();
  if (!content) return (state.dialog = null);
  return h(
    "dialog",
    {
      key: state.dialog,
      role: "dialog",
      "aria-labelledby": "dialog-title",
      mount: show,
      oncancel: closeDialog,
      onclick: ({ target, currentTarget }) => target === currentTarget && closeDialog(),
    },
    h(
      "div.sheet",
      h("h2", { id: "dialog-title" }, content.title),
      content.body,
      problemBar(),
      iconButton("close", t("close"), closeDialog, { class: "round corner" }),
    ),
  );
}
