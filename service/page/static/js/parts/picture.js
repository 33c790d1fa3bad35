// A picture of the table with marks on it: the camera's, or a photo.

import { h } from "../dom.js";

/** `marks` are drawn in the pixels of its size. What lies `over` them is placed with `at`. */
export function picture({ width, height }, base, marks, over) {
  const drawing = h("svg.outlines", { viewBox: `0 0 ${width} ${height}`, "aria-hidden": true }, marks);
  return h("div.picture", { style: { "--shape": width / height } }, base, drawing, over);
}

export const photo = (shot, label) =>
  shot && h("div", { key: shot.key, role: "img", "aria-label": label, mount: (it) => it.append(shot.image) });

/** Its dark rim shows on any table. */
export const outline = (points, props) =>
  ["polygon.rim", "polygon.edge"].map((selector) => h(selector, { points: points.join(" "), ...props }));

/** A place, in fractions of the picture. */
export const at = ([x, y]) => ({ "--x": x, "--y": y });

/** A round button over the picture, for whoever sits at a place. */
export const chair = (label, style, props, ...content) =>
  h("button.chair", { type: "button", "aria-label": label, style, ...props }, content);

export const middle = (polygon) =>
  [0, 1].map((axis) => polygon.reduce((sum, point) => sum + point[axis], 0) / polygon.length);
