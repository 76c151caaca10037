/** @import { Intent, Result } from "../wire/messages.js" */

/** At most 20 seeks a second. */
const SEEK_INTERVAL = 0.05;
/** After this many seconds, carrying out an intent would surprise whoever made it. */
const LIFETIME = 30;
const MAX_PENDING = 64;

/**
 * @typedef {object} PendingIntent
 * @property {Intent & { id: string }} message
 * @property {number} createdAt
 * @property {boolean} isSent The intent has been sent on the present connection.
 * @property {boolean} [wasEverSent]
 * @property {(result: Result) => void} settle
 */

/**
 * Intents that have not been answered. They outlive a connection, and their ids let the server
 * apply each once. Times are in seconds.
 */
export class IntentOutbox {
  /** @type {PendingIntent[]} */
  #pending = [];
  #count = 0;
  #lastSeek = -Infinity;
  #prefix;

  /** @param {string} prefix Sets this page's ids apart from those of the device's other pages. */
  constructor(prefix) {
    this.#prefix = prefix;
  }

  get hasUnsent() {
    return this.#pending.some((each) => !each.isSent);
  }

  /**
   * @param {Intent} intent
   * @param {number} now
   * @returns {Promise<Result>}
   */
  add(intent, now) {
    const key = coalescingKey(intent);
    this.#drop(
      "superseded",
      (each) => !each.isSent && key !== null && coalescingKey(each.message) === key,
    );
    this.#drop("expired", (_, index) => index <= this.#pending.length - MAX_PENDING);
    this.#count += 1;
    const message = { ...intent, id: `${this.#prefix}-${this.#count}` };
    return new Promise((settle) =>
      this.#pending.push({ message, createdAt: now, isSent: false, settle }),
    );
  }

  /**
   * The messages to send now, in order. A seek that comes too soon holds back those behind it.
   * @param {number} now
   */
  takeDue(now) {
    this.expire(now);
    const due = [];
    for (const pending of this.#pending.filter((each) => !each.isSent)) {
      if (pending.message.type === "seek") {
        if (now - this.#lastSeek < SEEK_INTERVAL) break;
        this.#lastSeek = now;
      }
      pending.isSent = pending.wasEverSent = true;
      due.push(pending.message);
    }
    return due;
  }

  /** @param {number} now */
  expire(now) {
    this.#drop("expired", (each) => now - each.createdAt > LIFETIME);
  }

  /** @param {Result} result */
  settle(result) {
    if (result.outcome === "accepted") return;
    const index = this.#pending.findIndex((each) => each.message.id === result.id);
    if (index < 0) return;
    const [pending] = this.#pending.splice(index, 1);
    pending.settle(result);
  }

  /** Call this when the connection is lost, as sent intents may have been lost with it. */
  resendAll() {
    for (const pending of this.#pending) pending.isSent = false;
  }

  /**
   * A restarted server keeps its state but forgets intents' ids, so it would apply a repeat again.
   */
  serverRestarted() {
    this.#drop("expired", (each) => each.wasEverSent === true && isCumulative(each.message));
  }

  /**
   * @param {Result["outcome"]} outcome
   * @param {(pending: PendingIntent, index: number) => boolean} test
   */
  #drop(outcome, test) {
    for (const { message } of this.#pending.filter(test))
      this.settle({ type: "result", id: message.id, outcome });
  }
}

/**
 * Of two intents with the same key, only the later one matters. Null for an intent that always
 * matters.
 * @param {Intent} intent
 */
function coalescingKey(intent) {
  if (intent.type === "play" || intent.type === "pause") return "playing";
  return intent.type === "seek" && "position" in intent ? "position" : null;
}

/**
 * Whether applying an intent twice differs from applying it once.
 * @param {Intent} intent
 */
function isCumulative(intent) {
  if (["next", "previous", "newerEpisode", "olderEpisode"].includes(intent.type))
    return !("from" in intent && intent.from);
  const types = ["enqueue", "playNow", "shuffle", "clear", "undo", "startQuiz"];
  return types.includes(intent.type) || "by" in intent;
}
