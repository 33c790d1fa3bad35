// "Connect a phone": opens the service to the home network and shows the QR code.

import { attempt, request } from "../api.js";
import { h } from "../dom.js";
import { address, state } from "../state.js";
import { t } from "../words.js";
import { button, row, select } from "./controls.js";
import { closeDialog, openDialog } from "./dialog.js";
import { openSecure, warningGuide } from "./filming.js";

const qrCode = (src, link) => [h("img.qr", { key: link, src, alt: t("phone.code") }), h("p.link", link)];

const doneButton = () => button("tick", t("done"), closeDialog, { class: "go" });

export const connectPhone = () => attempt(showCode);

/** `at` is one of the computer's addresses, if someone has chosen one. */
async function showCode(at) {
  const query = new URLSearchParams({ path: state.game ? `/${address("game")}` : "/" });
  // A phone can pass the code on, but only the computer can open the network.
  const now = await request("GET", `/network?${query}`);
  if (at) query.set("address", at);
  const network = now.local ? await request("POST", `/network?${query}`) : now;
  const others = network.addresses.map((each) => [each, each]);
  const choose = (other) => attempt(() => showCode(other));
  const shut = () => attempt(() => request("DELETE", "/network").then(closeDialog));
  const body = [
    h("p", t("phone.scan")),
    qrCode(`${network.qr}&at=${network.address}`, network.url),
    now.local && others.length > 1 && select(t("phone.address"), others, network.address, choose),
    row(
      doneButton(),
      now.local && button("webcam", t("secure.as_camera"), () => attempt(connectCamera)),
      now.local && button("close", t("phone.shut"), shut),
    ),
  ];
  openDialog(() => ({ title: t("phone.title"), body }), { lasting: true });
}

async function connectCamera() {
  const { secure_url, secure_qr } = await openSecure();
  const body = [qrCode(secure_qr, secure_url), warningGuide(), doneButton()];
  openDialog(() => ({ title: t("secure.as_camera"), body }), { lasting: true });
}
