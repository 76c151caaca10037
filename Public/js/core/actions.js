/** @import { Action, ActionType } from "../wire/messages.js" */

/** @type {Record<Exclude<ActionType, "voteSkip">, string>} */
const VERBS = {
  play: "pressed play",
  pause: "paused",
  seek: "moved to another spot",
  next: "skipped",
  previous: "went back a track",
  jump: "picked a track",
};

/** @param {Action} action */
export function describeAction({ type, by }) {
  return type === "voteSkip" ? "The room voted to skip" : `${by.name} ${VERBS[type]}`;
}
