// A photo with marks on it, which are placed in the pixels of its report.

import { h } from "../dom.js";
import { t } from "../words.js";

export function markedPhoto({ image: { width, height } }, shot, marks) {
  const frame = {
    viewBox: `0 0 ${width} ${height}`,
    role: "img",
    "aria-label": t("check.photo"),
    style: { "--shape": width / height },
  };
  return h(
    "svg.photo",
    frame,
    h("image", { href: shot.key, width, height, preserveAspectRatio: "none" }),
    marks,
  );
}
