/** @import { Intent, Result } from "../wire/messages.js" */

/** At most 20 seeks a second. */
const SEEK_INTERVAL = 0.05;
/** After this many seconds, carrying out an intent would surprise whoever made it. */
const LIFETIME = 30;
const MOST_WAITING = 64;

/**
 * @typedef {object} Waiting
 * @property {Intent & { id: string }} message
 * @property {number} made
 * @property {boolean} isSent On this connection.
 * @property {boolean} [wasEverSent]
 * @property {(result: Result) => void} settle
 */

/**
 * Intents that have not been answered. They outlive a connection, and their ids let the server
 * apply each once. Times are in seconds.
 */
export class IntentOutbox {
  /** @type {Waiting[]} */
  #waiting = [];
  #count = 0;
  #lastSeek = -Infinity;
  #prefix;

  /** @param {string} prefix Sets this page's ids apart from those of the device's other pages. */
  constructor(prefix) {
    this.#prefix = prefix;
  }

  get hasUnsent() {
    return this.#waiting.some((each) => !each.isSent);
  }

  /**
   * @param {Intent} intent
   * @param {number} now
   * @returns {Promise<Result>}
   */
  add(intent, now) {
    const subject = subjectOf(intent);
    this.#drop(
      "superseded",
      (each) => !each.isSent && subject !== null && subjectOf(each.message) === subject,
    );
    this.#drop("expired", (_, index) => index <= this.#waiting.length - MOST_WAITING);
    this.#count += 1;
    const message = { ...intent, id: `${this.#prefix}-${this.#count}` };
    return new Promise((settle) =>
      this.#waiting.push({ message, made: now, isSent: false, settle }),
    );
  }

  /**
   * The messages to send now, in order. A seek that comes too soon holds back those behind it.
   * @param {number} now
   */
  takeDue(now) {
    this.expire(now);
    const due = [];
    for (const waiting of this.#waiting.filter((each) => !each.isSent)) {
      if (waiting.message.type === "seek") {
        if (now - this.#lastSeek < SEEK_INTERVAL) break;
        this.#lastSeek = now;
      }
      waiting.isSent = waiting.wasEverSent = true;
      due.push(waiting.message);
    }
    return due;
  }

  /** @param {number} now */
  expire(now) {
    this.#drop("expired", (each) => now - each.made > LIFETIME);
  }

  /** @param {Result} result */
  settle(result) {
    if (result.outcome === "accepted") return;
    const index = this.#waiting.findIndex((each) => each.message.id === result.id);
    if (index >= 0) this.#waiting.splice(index, 1)[0].settle(result);
  }

  /** The connection was lost, and with it perhaps what was sent. */
  resendAll() {
    for (const waiting of this.#waiting) waiting.isSent = false;
  }

  /** The new run has the old one's changes but not its ids, so it would apply a repeat twice. */
  serverRestarted() {
    this.#drop("expired", (each) => each.wasEverSent === true && addsUp(each.message));
  }

  /**
   * @param {Result["outcome"]} outcome
   * @param {(waiting: Waiting, index: number) => boolean} test
   */
  #drop(outcome, test) {
    for (const { message } of this.#waiting.filter(test))
      this.settle({ type: "result", id: message.id, outcome });
  }
}

/**
 * Of two intents with one subject, only the later matters.
 * @param {Intent} intent
 */
function subjectOf(intent) {
  if (intent.type === "play" || intent.type === "pause") return "playing";
  return intent.type === "seek" && "position" in intent ? "position" : null;
}

/**
 * Whether applying an intent twice differs from applying it once.
 * @param {Intent} intent
 */
function addsUp(intent) {
  if (["next", "previous", "newerEpisode", "olderEpisode"].includes(intent.type))
    return !("from" in intent && intent.from);
  return ["enqueue", "shuffle", "clear", "startQuiz"].includes(intent.type) || "by" in intent;
}
