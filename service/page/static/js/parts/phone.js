// "Connect a phone": opens the service to the home network and shows the QR code.

import { attempt, request } from "../api.js";
import { h } from "../dom.js";
import { address, state } from "../state.js";
import { t } from "../words.js";
import { busy } from "./art.js";
import { button, row, select } from "./controls.js";
import { closeDialog, openDialog } from "./dialog.js";
import { openSecure, warningGuide } from "./filming.js";

let network = null;

export function connectPhone() {
  network = null;
  openDialog(
    () => ({ title: t("phone.title"), body: network ? code() : !state.problem && busy(t("loading")) }),
    { lasting: true },
  );
  open();
}

function open(at) {
  const query = new URLSearchParams({ path: state.game ? `/${address("game")}` : "/" });
  attempt(async () => {
    // A phone can pass the code on, but only the computer can open the network.
    const now = await request("GET", `/network?${query}`);
    if (at) query.set("address", at);
    network = now.local ? await request("POST", `/network?${query}`) : now;
  }, "phone");
}

const qrCode = (src, link) => [h("img.qr", { key: link, src, alt: t("phone.code") }), h("p.link", link)];

const doneButton = () => button("tick", t("done"), closeDialog, { class: "go" });

async function connectCamera() {
  const { secure_url, secure_qr } = await openSecure();
  const body = () => [qrCode(secure_qr, secure_url), warningGuide(), doneButton()];
  openDialog(() => ({ title: t("secure.as_camera"), body: body() }), { lasting: true });
}

function code() {
  const { url, qr, addresses, local } = network;
  const shut = () => attempt(() => request("DELETE", "/network").then(closeDialog));
  const others = addresses.map((each) => [each, each]);
  return [
    h("p", t("phone.scan")),
    qrCode(`${qr}&at=${network.address}`, url),
    local && others.length > 1 && select(t("phone.address"), others, network.address, open),
    row(
      doneButton(),
      local && button("webcam", t("secure.as_camera"), () => attempt(connectCamera)),
      local && button("close", t("phone.shut"), shut),
    ),
  ];
}
