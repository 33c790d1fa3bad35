// The seats on the camera's picture. A tap says who sits in one, and a finger, mouse or arrow key moves it.

import { changeCamera, hasPicture, hasRoomFor, refereeing, seat } from "../camera-link.js";
import { h } from "../dom.js";
import { face, icon } from "../parts/art.js";
import { advice, button, menu, playerButton, row } from "../parts/controls.js";
import { closing, openDialog } from "../parts/dialog.js";
import { liveView } from "../parts/live-view.js";
import { at, chair, middle } from "../parts/picture.js";
import { askToForget, changeProfile } from "../profile.js";
import { people, sitters } from "../seating.js";
import { state, update } from "../state.js";
import { t } from "../words.js";

// A share of the picture: fifty presses cross it.
const KEY_STEP = 0.02;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
// A finger may slip this far in a tap.
const SLIP_PX = 8;

/** The polygons as they were dragged. Nothing is saved until the person says so. */
let dragged = null;
/** The seat that shows its corners. */
let picked = null;
let isDrag = false;

export function dropChanges() {
  dragged = picked = null;
  update();
}

/** In a game, clusters of socks stand in for seats that nobody has laid out. */
function polygons() {
  const { saved_seats, seats } = state.camera;
  return dragged ?? (saved_seats.length || !refereeing() ? saved_seats : seats.map((each) => each.polygon));
}

export function seatsView() {
  const chairs = sitters(polygons().length).map((sitter, index) => {
    const label = t("seats.label", { number: index + 1, name: sitter?.name ?? t("seats.empty") });
    // A key makes a click too, with no `detail`.
    const onclick = ({ detail }) => (detail && isDrag) || askWhoSits(index);
    const props = { onclick, ...(state.camera.saved_seats.length && grip(index, null)) };
    return chair(label, at(middle(polygons()[index])), props, sitter ? face(sitter) : icon("plus"));
  });
  const handles = polygons()[picked]?.map((point, corner) => {
    const label = t("seats.corner", { number: picked + 1, corner: corner + 1 });
    return h("button.handle", { "aria-label": label, style: at(point), ...grip(picked, corner) });
  });
  return liveView(polygons(), [chairs, handles]);
}

export function seatsMenu() {
  const { saved_seats, calibration } = state.camera;
  const [count, saved] = [people().length, saved_seats.length > 0];
  // After a bump, saving seats drops the calibration, so it asks.
  const save = (method, body) => () =>
    changeProfile(method, "/seats", body, { loss: "moved_calibration", then: dropChanges });
  const replace = (action) => (saved ? () => askToForget("seats", action) : action);
  const keep = button("tick", t("seats.save"), save("PUT", { seats: polygons() }), { class: "go" });
  const layOut = { class: saved_seats.length < count && "go", disabled: !hasPicture() };
  return [
    hasRoomFor(people()) ? h("p.hint", t(saved ? "seats.tap" : "seats.none")) : advice([t("seats.too_few")]),
    dragged
      ? h("div.row.onward", keep, button("back", t("seats.put_back"), dropChanges))
      : menu(
          saved && calibration.stale && keep,
          button("seats", t("seats.preset", { count }), replace(save("PUT", { players: count })), layOut),
          saved && button("look", t("seats.automatic"), replace(save("DELETE"))),
        ),
  ];
}

function askWhoSits(index) {
  const sit = closing((player) => {
    const sitting = sitters(polygons().length);
    const from = sitting.findIndex((each) => each?.name === player.name);
    if (from >= 0) sitting[from] = sitting[index];
    sitting[index] = player;
    const names = sitting.map((each) => each?.name ?? null);
    if (state.game) seat(state.game, names);
    else changeCamera("PUT", "/sitters", { sitters: sitting.map((each) => each?.picture ?? null) });
  });
  openDialog(() => ({
    title: t("seats.who"),
    body: row(people().map((player) => playerButton(player, sit))),
  }));
}

/** What lets a button move one corner of a seat, or all of them if `corner` is null. */
function grip(index, corner) {
  const onpointerdown = (down) => {
    const [start, element] = [polygons()[index], down.currentTarget];
    const { width, height } = element.parentElement.getBoundingClientRect();
    element.setPointerCapture(down.pointerId);
    element.onlostpointercapture = () => (element.onpointermove = null);
    element.onpointermove = ({ clientX, clientY }) => {
      const [across, downwards] = [clientX - down.clientX, clientY - down.clientY];
      isDrag ||= Math.hypot(across, downwards) > SLIP_PX;
      if (isDrag) shift(index, start, corner, [across / width, downwards / height]);
    };
    [isDrag, picked] = [false, index];
    update();
  };
  const onkeydown = (event) => {
    const by = ARROWS[event.key]?.map((sense) => sense * KEY_STEP);
    if (!by) return;
    event.preventDefault();
    shift(index, polygons()[index], corner, by);
  };
  return { class: "grip", onpointerdown, onkeydown };
}

/** Moves corners of `start` by `by`, but no further than the picture's edge. */
function shift(index, start, corner, by) {
  const moving = corner === null ? start : [start[corner]];
  const step = by.map((distance, axis) => {
    const places = moving.map((point) => point[axis]);
    return Math.min(Math.max(distance, -Math.min(...places)), 1 - Math.max(...places));
  });
  const moved = start.map((point) =>
    moving.includes(point) ? point.map((value, axis) => Number((value + step[axis]).toFixed(4))) : point,
  );
  [dragged, picked] = [polygons().map((polygon, each) => (each === index ? moved : polygon)), index];
  update();
}
