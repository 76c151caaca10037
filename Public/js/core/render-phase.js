import { clamp, mean, median } from "./statistics.js";

// All times are in seconds.

/** The rhythm is judged by this many readings. */
const READINGS = 30;
/** Only on a busy machine is a burst, or its update of `currentTime`, later than this. */
const MAX_LATENESS = 0.005;
/**
 * How near a reading must be to midway. A timer that is locked to the bursts may never come as near
 * as `min`, so the tolerance grows with each regular reading that misses.
 */
const TOLERANCE = { min: 0.001, max: 0.006, perMiss: 20e-6 };

/**
 * Follows the rhythm in which a browser renders bursts of audio. The offset is `currentTime` minus
 * local time. It jumps up at each burst, and then falls steadily.
 */
export class RenderPhase {
  /** The last reading missed a burst that was due. */
  isStale = false;
  /** The last reading lay midway between two bursts, and none of the recent ones was late. */
  isMidway = false;
  /** @type {number[]} */
  #currentTimes = [];
  /** @type {number[]} */
  #offsets = [];
  #misses = 0;

  /**
   * @param {number} time Local time.
   * @param {number} currentTime
   */
  add(time, currentTime) {
    const offset = currentTime - time;
    this.#currentTimes = [...this.#currentTimes.slice(1 - READINGS), currentTime];
    this.#offsets = [...this.#offsets.slice(1 - READINGS), offset];
    const lowestOnTime = Math.max(...this.#offsets) - this.#burst() - MAX_LATENESS;
    const isRegular =
      this.#offsets.length === READINGS && Math.min(...this.#offsets) >= lowestOnTime;
    const tolerance = clamp(TOLERANCE.perMiss * this.#misses, TOLERANCE.min, TOLERANCE.max);
    this.isStale = offset < lowestOnTime;
    this.isMidway = isRegular && Math.abs(offset - mean(this.#offsets)) <= tolerance;
    this.#misses = isRegular && !this.isMidway ? this.#misses + 1 : 0;
  }

  #burst() {
    const steps = this.#currentTimes
      .slice(1)
      .map((currentTime, index) => currentTime - this.#currentTimes[index])
      .filter((step) => step > 0);
    return steps.length > 0 ? median(steps) : Infinity;
  }
}
