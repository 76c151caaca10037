import { authorName, t } from "./language.js";

/** @import { Action } from "../wire/messages.js" */

/** @param {Action} action */
export function describeAction({ type, by }) {
  const name = authorName(by);
  return {
    play: t("{name} pressed play", { name }),
    pause: t("{name} paused", { name }),
    seek: t("{name} moved to another spot", { name }),
    next: t("{name} skipped", { name }),
    previous: t("{name} went back a track", { name }),
    jump: t("{name} picked a track", { name }),
    voteSkip: t("The room voted to skip"),
  }[type];
}
