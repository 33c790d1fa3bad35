// The one dialog that can be open.

import { h } from "../dom.js";
import { state, update } from "../state.js";
import { t } from "../words.js";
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
  document.querySelector("dialog")?.close();
  update({ dialog: null });
}

/** An action that answers the dialog, and closes it unless the answer has opened another. */
export const closing = (action) => (value) => {
  const answered = state.dialog;
  action(value);
  if (state.dialog === answered) closeDialog();
};

export function askFirst(title, text, picture, yes, action) {
  const body = () => [
    h("p", text),
    row(button(picture, yes, closing(action), { class: "go" }), button("close", t("cancel"), closeDialog)),
  ];
  openDialog(() => ({ title, body: body() }));
}

export function dialog() {
  const content = state.dialog?.describe();
  if (!content) return (state.dialog = null);
  return h(
    "dialog",
    {
      key: state.dialog,
      "aria-labelledby": "dialog-title",
      mount: (element) => element.showModal(),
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
