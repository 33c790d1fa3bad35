// The photo of the whole table: whose each cluster of pairs is.

import { h } from "../dom.js";
import { player } from "../game-link.js";
import { move } from "../outbox.js";
import { art, face, icon } from "../parts/art.js";
import { advice, button, menu, photoButton, playerButton, quietButton, row } from "../parts/controls.js";
import { askFirst, closing, openDialog } from "../parts/dialog.js";
import { smallPair, warningTexts } from "../parts/pair.js";
import { at, chair, middle, outline, photo, picture } from "../parts/picture.js";
import { shotOf } from "../photos.js";
import { state, update } from "../state.js";
import { listed, t } from "../words.js";
import { laidIn } from "./correct.js";
import { cancelButton } from "./grab.js";
import { photoSender } from "./upload.js";

const clusters = () => state.game.open_round?.clusters ?? [];

export const undecided = () => clusters().filter((cluster) => !cluster.decided);

export function ownersScreen() {
  const { table, spreads } = state.game.open_round;
  const open = undecided();
  const unknown = open.find((cluster) => cluster.proposed === null);
  const current = unknown ?? open[0];
  const owners = Object.fromEntries(open.map((cluster) => [cluster.id, cluster.proposed]));
  const without = spreads
    .filter((spread) => !spread.source && !Object.values(owners).includes(spread.player))
    .map((spread) => spread.player);
  const confirm = () => move("POST", "/round/clusters/score", { players: owners });
  return {
    name: "owners",
    title: t(unknown ? "owners.whose" : "owners.proposed"),
    step: current.id,
    tune: "grab",
    body: [
      tablePicture(current),
      !unknown && [
        without.length > 0 && advice([t("owners.without", { names: listed(without) })]),
        button("tick", t("owners.confirm"), confirm, { class: "go big onward" }),
        h("p.hint.spoken", t("owners.swap")),
      ],
      ownerButtons(current, { class: unknown && "onward" }),
      advice(warningTexts(table.warnings.filter(({ code }) => code !== "single"))),
      menu(
        quietButton("fix", t("owners.change"), () => examineCluster(current.id)),
        photoButton(t("count.retake"), photoSender(), { class: "quiet" }),
        cancelButton(),
      ),
    ],
  };
}

/** The photo, with each cluster outlined and its owner's face beside it. */
export function tablePicture(current) {
  const { table } = state.game.open_round;
  const { width, height } = table;
  const badge = (cluster) => {
    const owner = player(cluster.player ?? cluster.proposed);
    const name = owner?.name ?? t(cluster.decided ? "owners.left_out" : "owners.unknown");
    const [x, y] = middle(cluster.outline);
    const inwards = Math.atan2(height / 2 - y, width / 2 - x);
    const aside = { "--inwards-x": Math.cos(inwards), "--inwards-y": Math.sin(inwards) };
    const style = { ...at([x / width, y / height]), ...aside };
    const props = {
      key: cluster.id,
      "aria-current": cluster === current,
      onclick: () => examineCluster(cluster.id),
    };
    const label = t("camera.seat_pairs", { name, count: cluster.pairs });
    const sign = cluster.decided ? icon("bin") : art("unsure");
    return chair(label, style, props, owner ? face(owner) : sign, h("b", cluster.pairs));
  };
  const marks = [
    current && h("path.shade", { d: `M0 0H${width}V${height}H0ZM${current.outline.join("L")}Z` }),
    clusters().map((cluster, index) => outline(cluster.outline, { "data-seat": index })),
  ];
  const base = photo(shotOf(table.photo), t("owners.photo"));
  return h("div.overview", picture(table, base, marks, clusters().map(badge)));
}

function ownerButtons(cluster, props = {}) {
  const choose = closing((owner) => give(cluster, owner));
  const choice = (each) =>
    playerButton(each, choose, { "aria-pressed": each.name === (cluster.player ?? cluster.proposed) });
  return h("div.row.owners", props, state.game.players.map(choice));
}

function give(cluster, owner) {
  const send = () => move("PUT", `/round/clusters/${cluster.id}`, { player: owner.name });
  const spread = state.game.open_round.spreads[owner.index];
  const inPhoto = ({ id }) => clusters().some(({ laid }) => laid.some((each) => each.id === id));
  if (!spread.source || laidIn(spread).some(inPhoto)) return send();
  askFirst("replace", "tick", send, owner);
}

/** Whose they are is said before any verdict is revealed. Pairs that are tapped can be split off. */
function examineCluster(id) {
  const parting = new Set();
  const leaveOut = closing(() => move("PUT", `/round/clusters/${id}`, { player: null }));
  const split = closing(() => move("POST", `/round/clusters/${id}/split`, { pairs: [...parting] }));
  const small = (laid, index) => {
    const toggle = () => (parting.delete(laid.id) || parting.add(laid.id)) && update();
    const shot = shotOf(state.game.open_round.table.photo);
    return smallPair({ ...laid, verdict: null }, shot, index + 1, toggle, {
      "aria-pressed": parting.has(laid.id),
    });
  };
  openDialog(() => {
    const cluster = clusters().find((each) => each.id === id);
    if (!cluster) return null;
    const disabled = [0, cluster.laid.length].includes(parting.size);
    const body = [
      h("div.pairs", cluster.laid.map(small)),
      ownerButtons(cluster),
      h("p.hint", t("owners.join")),
      row(
        button("seats", t("owners.split"), split, { class: disabled ? "quiet" : "go", disabled }),
        quietButton("bin", t("owners.leave_out"), leaveOut),
      ),
    ];
    return { title: t("owners.whose"), body };
  });
}
