import { STREAM_RATE } from "./stream.js";

/** The stream is measured in steps of 10 ms, which lie on the same frames for every device. */
const STEP_FRAMES = STREAM_RATE / 100;
/** A beat is the sharpest rise within this many steps on each side. So a second has at most three. */
const REACH = 34;
/** A rise is measured against the level of this many steps before it. */
const STEPS_BEFORE = 3;
/** A beat rises by at least this much, and by this share of the level around it. */
const MIN_RISE = 0.003;
const MIN_RISE_SHARE = 0.2;

/**
 * Finds the beats in a room's stream. They depend on the stream alone, so every device finds the same
 * ones, however long it has been listening.
 */
export class BeatFinder {
  /** @type {Map<number, number>} */
  #levels = new Map();
  #lastChecked = -Infinity;
  #lastBeat = -Infinity;
  #stream;

  /** @param {Pick<import("./stream-buffer.js").StreamBuffer, "read" | "end">} stream */
  constructor(stream) {
    this.#stream = stream;
  }

  /** Call this when the audio that lies ahead has been replaced. */
  forgetAudio() {
    this.#levels.clear();
  }

  /**
   * The server time of the latest beat up to `time`, or -Infinity.
   * @param {number} time
   */
  latestAt(time) {
    const now = Math.floor((time * STREAM_RATE) / STEP_FRAMES);
    // A server that restarts has a new clock.
    if (now < this.#lastChecked - 10 * REACH) {
      this.#lastBeat = -Infinity;
      this.#lastChecked = -Infinity;
    }
    for (let step = Math.max(this.#lastChecked + 1, now - REACH); step <= now; step++) {
      // The spacing holds even where the stream does not reach far enough ahead, as in live sound.
      if (step - this.#lastBeat > REACH && this.#isBeat(step)) this.#lastBeat = step;
      this.#lastChecked = step;
    }
    for (const step of this.#levels.keys()) {
      if (Math.abs(step - now) > 3 * REACH) this.#levels.delete(step);
    }
    return (this.#lastBeat * STEP_FRAMES) / STREAM_RATE;
  }

  /** @param {number} step */
  #isBeat(step) {
    const rise = this.#rise(step);
    if (rise < MIN_RISE) return false;
    let total = 0;
    for (let other = step - REACH; other <= step + REACH; other++) {
      if (this.#rise(other) > rise) return false;
      total += this.#level(other);
    }
    return rise >= (MIN_RISE_SHARE * total) / (2 * REACH + 1);
  }

  /** @param {number} step */
  #rise(step) {
    let before = 0;
    for (let back = 1; back <= STEPS_BEFORE; back++)
      before = Math.max(before, this.#level(step - back));
    return this.#level(step) - before;
  }

  /**
   * The root mean square of a step's samples.
   * @param {number} step
   */
  #level(step) {
    const known = this.#levels.get(step);
    if (known !== undefined) return known;
    if ((step + 2) * STEP_FRAMES > this.#stream.end) return 0;
    const [left, right] = this.#stream.read(step * STEP_FRAMES, STEP_FRAMES);
    const power = left.reduce((sum, sample, index) => sum + sample ** 2 + right[index] ** 2, 0);
    const level = Math.sqrt(power / (2 * STEP_FRAMES));
    this.#levels.set(step, level);
    return level;
  }
}
