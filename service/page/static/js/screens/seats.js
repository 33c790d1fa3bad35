// Dragging the seats into place, by finger, mouse or arrow keys.

import { attempt, request } from "../api.js";
import { cameraOn } from "../camera-link.js";
import { h } from "../dom.js";
import { face, icon } from "../parts/art.js";
import { button, menu } from "../parts/controls.js";
import { liveView } from "../parts/live-view.js";
import { at, middle } from "../parts/picture.js";
import { people, sitters } from "../seating.js";
import { address, go, state, update } from "../state.js";
import { t } from "../words.js";
import { askToDropSeats, cameraScreen, saveSeats } from "./camera.js";

// A share of the picture: fifty presses cross it.
const KEY_STEP = 0.02;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** { seats, heap } as laid out or dragged. Nothing is saved until the person says so. */
let edited = null;
let picked = 0;

const polygons = () => edited?.seats ?? state.camera.saved_seats;

export function seatsScreen() {
  if (!cameraOn()) return cameraScreen();
  const outlines = polygons();
  const sitting = sitters(outlines.length);
  const grips = sitting.map((sitter, seat) =>
    grip(
      "button.chair",
      t("seats.move", { number: seat + 1 }),
      seat,
      null,
      sitter ? face(sitter) : icon("seats"),
    ),
  );
  const corners = outlines[picked]?.map((_, corner) =>
    grip("button.handle", t("seats.corner", { number: picked + 1, corner: corner + 1 }), picked, corner),
  );
  return {
    name: "seats",
    title: t("seats.title"),
    enter: () => {
      [edited, picked] = [null, 0];
      if (!polygons().length) layOut();
      update();
    },
    body: [
      h("p.hint", t("seats.drag")),
      liveView(outlines, [grips, corners]),
      menu(
        button("tick", t("seats.save"), save, { class: "go", disabled: !outlines.length }),
        button("again", t("seats.preset", { count: people().length }), layOut),
        button("look", t("seats.automatic"), () =>
          askToDropSeats(() => saveSeats("DELETE", undefined, leave)),
        ),
        button("back", t("back"), address("camera")),
      ),
    ],
  };
}

const leave = () => go("camera");

const save = () => saveSeats("PUT", edited ?? { seats: polygons(), heap: state.camera.heap }, leave);

function layOut() {
  attempt(async () => {
    [edited, picked] = [await request("GET", `/camera/seats/preset?players=${people().length}`), 0];
    update();
  });
}

/** A button that moves one corner of a seat, or all of them if `corner` is null. */
function grip(selector, label, seat, corner, picture) {
  const pick = () => {
    picked = seat;
    update();
  };
  const onpointerdown = (down) => {
    const [start, element] = [polygons()[seat], down.currentTarget];
    const { width, height } = element.parentElement.getBoundingClientRect();
    const drag = ({ clientX, clientY }) =>
      shift(seat, start, corner, [(clientX - down.clientX) / width, (clientY - down.clientY) / height]);
    element.setPointerCapture(down.pointerId);
    element.onpointermove = drag;
    element.onpointerup = element.onpointercancel = () => (element.onpointermove = null);
    pick();
  };
  const onkeydown = (event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    pick();
    const by = ARROWS[event.key].map((sense) => sense * KEY_STEP);
    shift(seat, polygons()[seat], corner, by);
  };
  const polygon = polygons()[seat];
  const style = at(corner === null ? middle(polygon) : polygon[corner]);
  return h(
    selector,
    { type: "button", class: "grip", style, "aria-label": label, onpointerdown, onkeydown, onclick: pick },
    picture,
  );
}

/** Moves corners of `start` by `by`, but no further than the picture's edge. */
function shift(seat, start, corner, by) {
  const moving = corner === null ? start : [start[corner]];
  const step = by.map((distance, axis) => {
    const places = moving.map((point) => point[axis]);
    return Math.min(Math.max(distance, -Math.min(...places)), 1 - Math.max(...places));
  });
  const moved = start.map((point) =>
    moving.includes(point) ? point.map((value, axis) => Number((value + step[axis]).toFixed(4))) : point,
  );
  // The heap area is not judged, and a moved seat may now reach into it.
  edited = { seats: polygons().map((polygon, index) => (index === seat ? moved : polygon)), heap: null };
  update();
}
