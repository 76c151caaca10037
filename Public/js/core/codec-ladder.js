import { healthyBuffer, INITIAL_STREAM } from "./lead.js";

/** @import { Codec, StreamStatus } from "../wire/messages.js" */

/**
 * A buffer that is less than healthy starts a trial. The link is too slow if the buffer then grows
 * by less than `MIN_GAIN` seconds each second, over `TRIAL_SECONDS`.
 */
const MIN_GAIN = 0.1;
const TRIAL_SECONDS = 1.5;
/** A longer gap between messages is an outage, which says nothing of the link's speed. */
const MAX_GAP = 3.5;
/**
 * How long a link must be healthy before the better codec is tried. Each failure doubles the wait.
 */
const FIRST_WAIT = 60;
const MAX_WAIT = 3600;

/** Chooses the best codec that a link keeps up with. Times are in seconds. */
export class CodecLadder {
  #stream = INITIAL_STREAM;
  #prefersPcm = false;
  #stepsDown = 0;
  #wait = FIRST_WAIT / 2;
  /** @type {{ time: number, buffered: number, messages: number } | null} */
  #trial = null;
  #lastArrival = -Infinity;
  #healthySince = Infinity;

  /**
   * The codecs to ask for, in order of preference.
   * @param {boolean} hasOpus
   * @returns {Codec[]}
   */
  codecs(hasOpus) {
    return hasOpus ? [this.#rungs[this.#stepsDown], "pcm"] : ["pcm"];
  }

  /** @param {boolean} prefersPcm */
  preferPcm(prefersPcm) {
    this.#prefersPcm = prefersPcm;
    this.#stepsDown = 0;
    this.#trial = null;
  }

  /** @param {StreamStatus} stream */
  setStream(stream) {
    if (stream.behind) this.#trial = null;
    this.#stream = stream;
  }

  /**
   * Notes an audio message. Returns which way `codecs` has changed, if it has.
   * @param {{ time: number, buffered: number }} arrival When it came, and how far ahead it ends.
   * @returns {"down" | "up" | null}
   */
  observe({ time, buffered }) {
    if (time - this.#lastArrival > MAX_GAP) this.#trial = null;
    this.#lastArrival = time;
    if (buffered >= healthyBuffer(this.#stream.lead)) {
      this.#trial = null;
      this.#healthySince = Math.min(this.#healthySince, time);
      const canStepUp = this.#stepsDown > 0 && time - this.#healthySince >= this.#wait;
      return canStepUp ? this.#step(-1) : null;
    }
    // The source has no more audio to send, so the short buffer is not the link's fault.
    if (this.#stream.behind) return null;
    this.#trial ??= { time, buffered, messages: 0 };
    this.#trial.messages += 1;
    const elapsed = time - this.#trial.time;
    // One late message may be a stall, with more right behind it.
    if (elapsed < TRIAL_SECONDS || this.#trial.messages < 3) return null;
    const isTooSlow = buffered - this.#trial.buffered < MIN_GAIN * elapsed;
    this.#trial = { time, buffered, messages: 1 };
    if (!isTooSlow || this.#stepsDown === this.#rungs.length - 1) return null;
    this.#wait = Math.min(2 * this.#wait, MAX_WAIT);
    return this.#step(1);
  }

  /** Gives up PCM after a stall. On a very slow link, no PCM message comes in time to be judged. */
  stalled() {
    if (this.#rungs[this.#stepsDown] !== "pcm") return;
    this.#wait = Math.min(2 * this.#wait, MAX_WAIT);
    this.#step(1);
  }

  /** A new epoch starts with an empty buffer, so a short buffer is not the link's fault. */
  epochChanged() {
    this.#trial = null;
  }

  /** @returns {Codec[]} */
  get #rungs() {
    return this.#prefersPcm ? ["pcm", "opus", "opus-low"] : ["opus", "opus-low"];
  }

  /** @param {1 | -1} direction */
  #step(direction) {
    this.#stepsDown += direction;
    this.#trial = null;
    this.#healthySince = Infinity;
    return direction > 0 ? "down" : "up";
  }
}
