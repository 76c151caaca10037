/** @import { State } from "../wire/messages.js" */

/**
 * A part of what a client knows, which a view can subscribe to.
 * - `connection`: the connection's status, its refusal, or the welcome.
 * - `clock`: a probe was answered, which happens about every 2 s. This is for views of things
 *   that change as time passes, with no message of their own.
 * - `me`, `rights`, `members`: the client's field of that name.
 * - `sound`: this device's volume, its output's state, its preview, or whether it listens.
 * - `room`, `line`, `signal`, `voice`, `quiz`: the state's fields in `STATE_TOPICS`. `quiz`
 *   includes `score`.
 * - `playback`: any other field of the state.
 * - `queue`, `requests`, `votes`, `tally`, `chat`: the field of that name in `party`.
 *
 * @typedef {"connection" | "clock" | "me" | "rights" | "members" | "sound"
 *   | "room" | "line" | "signal" | "voice" | "quiz" | "playback"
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
  input: "room",
  leader: "room",
  followers: "room",
  sleep: "room",
  voice: "voice",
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
