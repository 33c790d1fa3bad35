// Changes to the camera's saved seats and calibration. None drops the other unasked.

import { attempt } from "./api.js";
import { tellCamera } from "./camera-link.js";
import { askFirst } from "./parts/dialog.js";
import { t } from "./words.js";

/**
 * Makes the change and calls `then`. `loss` names what it could drop, which is asked about first: at once if
 * that is `certain`, and else if the service says so, as only it has the newest picture. `job` is as the
 * `name` for `attempt`.
 */
export function changeProfile(method, path, body, { loss, certain, then, job }) {
  const change = (keep) => tellCamera(method, `${path}?keep=${keep}`, body).then(then);
  const ask = () =>
    askFirst(t("forget.title"), t(`forget.${loss}`), "bin", t("forget.yes"), () =>
      attempt(() => change(false), job),
    );
  if (certain) return ask();
  return attempt(
    () =>
      change(true).catch((failure) => (failure.code === "would_forget" ? ask() : Promise.reject(failure))),
    job,
  );
}
