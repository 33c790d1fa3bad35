// Draws socks that are cut out of a shot.

// The line from cuff to toe of a sock hung on a line leans this far, in radians.
const LEAN = 0.42;
// Room around a sock and its rings, as a share of its half of the picture.
const MARGIN = 0.07;
// What is shown around socks as they lie, as a share of their size. An outline may miss a part of one.
const SURROUNDINGS = 0.12;
const INK = "#2b254a";
const RING = "#fff04d";

/** Turns a sock cuff up, and flips it if need be so that its toe points right. */
export function upright({ cuff, heel, toe }) {
  const [x, y] = [toe[0] - cuff[0], toe[1] - cuff[1]];
  const heelSide = x * (heel[1] - cuff[1]) - y * (heel[0] - cuff[0]);
  const degrees = (radians) => (radians * 180) / Math.PI;
  return new DOMMatrix()
    .rotate(degrees(-LEAN))
    .scale(heelSide < 0 ? -1 : 1, 1)
    .rotate(degrees(Math.atan2(x, y)));
}

/** What is ringed on a pair: the place that makes it unsure, or else its differences. */
function marksOn(report, ids) {
  const pair = report.pairs.find((each) => ids.length && ids.every((id) => each.socks.includes(id)));
  const marks = pair?.reason ? [pair.reason] : (pair?.differences ?? []);
  const places = marks.filter(({ where }) => where !== "whole");
  return {
    rings: ids.map((id) => places.map((place) => place.rings[pair.socks.indexOf(id)]).filter(Boolean)),
    whole: places.length < marks.length,
  };
}

// Dark and light together show on any sock.
const marker = (line) => [
  [INK, line * 3.2],
  [RING, line * 1.8],
];

const socksOf = (report, ids) => ids.map((id) => report.socks.find((sock) => sock.id === id));

/** Draws socks side by side, turned the same way and at one scale, and ringed if asked. */
export function drawSocks(canvas, shot, ids, ringed) {
  const socks = socksOf(shot.report, ids);
  const { rings, whole } = ringed ? marksOn(shot.report, ids) : { rings: ids.map(() => []) };
  const boxes = socks.map((sock, at) => bounds(sock.outline, rings[at], upright(sock)));
  const cell = canvas.width / socks.length;
  const zoom =
    (1 - 2 * MARGIN) *
    Math.min(...boxes.map((box) => Math.min(cell / box.width, canvas.height / box.height)));
  const pen = canvas.getContext("2d");
  const line = canvas.height / 90 / zoom;
  socks.forEach((sock, at) => {
    const placed = new DOMMatrix().translate(cell * (at + 0.5), canvas.height / 2).scale(zoom);
    pen.setTransform(placed.translate(-boxes[at].x, -boxes[at].y).multiply(upright(sock)));
    const outline = new Path2D(`M${sock.outline.join("L")}Z`);
    // A circle round a whole sock would not fit, so its edge is the ring.
    stroke(pen, outline, whole ? marker(2 * line) : [[INK, line * 1.2]]);
    paste(pen, shot, outline);
    drawRings(pen, rings[at], line);
  });
}

/** Draws socks as they lie in the photo, or a `box` of it, with their rings. The canvas takes that shape. */
export function drawPlace(canvas, shot, { socks: ids, box }) {
  const rings = marksOn(shot.report, ids).rings.flat();
  const corners = box
    ? [box.slice(0, 2), box.slice(2)]
    : socksOf(shot.report, ids).flatMap((sock) => sock.outline);
  const place = bounds(corners, rings, new DOMMatrix());
  const room = SURROUNDINGS * Math.max(place.width, place.height);
  const span = (middle, size, most) => [
    Math.max(middle - size / 2 - room, 0),
    Math.min(middle + size / 2 + room, most),
  ];
  const [left, right] = span(place.x, place.width, shot.report.image.width);
  const [top, bottom] = span(place.y, place.height, shot.report.image.height);
  const [width, height] = [right - left, bottom - top];
  const zoom = canvas.width / Math.max(width, height);
  const pen = Object.assign(canvas, { width: width * zoom, height: height * zoom }).getContext("2d");
  pen.setTransform(zoom, 0, 0, zoom, -left * zoom, -top * zoom);
  paste(pen, shot);
  drawRings(pen, rings, Math.max(width, height) / 150);
}

function paste(pen, { image, report }, within) {
  pen.save();
  if (within) pen.clip(within);
  pen.imageSmoothingQuality = "high";
  if (image.naturalWidth) pen.drawImage(image, 0, 0, report.image.width, report.image.height);
  pen.restore();
}

/** Nothing is drawn within a ring: another's arc there would hide the very difference. */
function drawRings(pen, rings, line) {
  const circle = ([x, y, r]) => `M${x - r} ${y}a${r} ${r} 0 0 0 ${2 * r} 0a${r} ${r} 0 0 0 ${-2 * r} 0Z`;
  pen.save();
  for (const [x, y, radius] of rings)
    pen.clip(new Path2D(`M-1e5 -1e5H1e5V1e5H-1e5Z${circle([x, y, radius - 1.6 * line])}`), "evenodd");
  stroke(pen, new Path2D(rings.map(circle).join("")), marker(line));
  pen.restore();
}

function stroke(pen, path, layers) {
  pen.lineJoin = pen.lineCap = "round";
  for (const [strokeStyle, lineWidth] of layers) Object.assign(pen, { strokeStyle, lineWidth }).stroke(path);
}

/** The centre and size of the box around the turned points and rings. */
function bounds(points, rings, turn) {
  const turned = [...points, ...rings].map(([x, y, radius = 0]) => [turn.transformPoint({ x, y }), radius]);
  const span = (axis) => [
    Math.min(...turned.map(([point, radius]) => point[axis] - radius)),
    Math.max(...turned.map(([point, radius]) => point[axis] + radius)),
  ];
  const [[left, right], [top, bottom]] = [span("x"), span("y")];
  return {
    x: (left + right) / 2,
    y: (top + bottom) / 2,
    width: right - left || 1,
    height: bottom - top || 1,
  };
}
