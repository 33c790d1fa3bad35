// Changes to the camera's saved seats and calibration. None drops the other unasked.

import { attempt } from "./api.js";
import { tellCamera } from "./camera-link.js";
import { askFirst } from "./parts/dialog.js";
import { t } from "./words.js";

/**
 * Makes the change and calls `then`. If the service says that it would drop something, people are asked about
 * that `loss` first. `job` is as the `name` for `attempt`.
 */
export function changeProfile(method, path, body, { loss, then, job }) {
  const change = (keep) => tellCamera(method, `${path}?keep=${keep}`, body).then(then);
  const ask = (failure) => {
    if (failure.code !== "would_forget") throw failure;
    askToForget(loss, () => attempt(() => change(false), job));
  };
  return attempt(() => change(true).catch(ask), job);
}

export const askToForget = (loss, action) => askFirst("forget", "bin", action, {}, t(`forget.${loss}`));
