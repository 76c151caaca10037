/** @import { State } from "../wire/messages.js" */

/**
 * A part of what a client knows, which a view can subscribe to.
 *
 * | Topic                                            | What has changed                                    |
 * |--------------------------------------------------|-----------------------------------------------------|
 * | `connection`                                     | `connection.status`, its `refusal`, or `welcome`    |
 * | `clock`                                          | Time has passed: a probe was answered               |
 * | `me`, `rights`, `members`                        | The client's field of that name                     |
 * | `sound`                                          | This device's volume, output, listening or preview  |
 * | `room`, `line`, `signal`, `quiz`                 | Their fields in `STATE_TOPICS`; for `quiz`, `score` |
 * | `playback`                                       | Any other field of `state`                          |
 * | `queue`, `requests`, `votes`, `tally`, `chat`    | The field of that name in `party`                   |
 *
 * @typedef {"connection" | "clock" | "me" | "rights" | "members" | "sound"
 *   | "room" | "line" | "signal" | "quiz" | "playback"
 *   | "queue" | "requests" | "votes" | "tally" | "chat"} Topic
 */

/** @type {Partial<Record<keyof State, Topic>>} */
const STATE_TOPICS = {
  name: "room",
  options: "room",
  expires: "room",
  line: "line",
  turn: "line",
  signal: "signal",
  quiz: "quiz",
};

/** A client's "change" event. */
export class ChangeEvent extends Event {
  /** @param {Topic[]} topics */
  constructor(topics) {
    super("change");
    this.topics = topics;
  }
}

/**
 * The topics in which two states differ. A first state changes all of its topics.
 * @param {State | null} before
 * @param {State} after
 */
export function changedTopics(before, after) {
  const fields = /** @type {(keyof State)[]} */ (Object.keys(after));
  const changed = fields.filter((field) => !isSameJson(before?.[field], after[field]));
  return [...new Set(changed.map((field) => STATE_TOPICS[field] ?? "playback"))];
}

/**
 * @param {unknown} first
 * @param {unknown} second
 */
export function isSameJson(first, second) {
  return JSON.stringify(first) === JSON.stringify(second);
}
