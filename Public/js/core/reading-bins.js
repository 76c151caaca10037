import { sum } from "./statistics.js";

/**
 * Seconds between bins. Each bin weighs readings by a triangle twice this wide, which flattens a
 * sawtooth.
 */
const SPACING = 0.5;

/**
 * Local time, and how far the heard audio time lies from it.
 * @typedef {{ time: number, heard: number }} Reading
 * @typedef {Reading & { spread: number, weight: number }} Point `spread` is the standard
 *   deviation of `heard` about its own slope, and `weight` about half the number of readings.
 * @typedef {{ index: number, weight: number, readings: (Reading & { weight: number })[] }} Bin
 */

/**
 * Whether a point has enough readings to show a sawtooth, which a throttled timer does not give.
 * @param {Point} point
 */
export function isDense(point) {
  return point.weight >= 4;
}

/** Averages a stream of audio clock readings into two points a second. */
export class ReadingBins {
  /** @type {Bin[]} */
  #open = [];

  /** The mean of the readings that are not in a point yet. */
  get latest() {
    return mean(this.#open);
  }

  /**
   * Returns the points that this reading completes.
   * @param {Reading} reading
   */
  add({ time, heard }) {
    const place = time / SPACING;
    const first = Math.floor(place);
    // A bin that a stall or a start left nearly empty is mostly noise.
    const heaviest = Math.max(...this.#open.map((bin) => bin.weight));
    const closed = this.#open.filter((bin) => bin.index < first && bin.weight >= heaviest / 2);
    this.#open = [first, first + 1].map((index) => {
      const bin = this.#open.find((each) => each.index === index) ?? {
        index,
        weight: 0,
        readings: [],
      };
      const weight = Math.max(1 - Math.abs(place - index), 1e-6);
      bin.readings.push({ time, heard, weight });
      bin.weight += weight;
      return bin;
    });
    return closed.map((bin) => mean([bin]));
  }
}

/**
 * @param {Bin[]} bins
 * @returns {Point}
 */
function mean(bins) {
  const readings = bins.flatMap((bin) => bin.readings);
  const weight = sum(bins.map((bin) => bin.weight));
  const meanOf = (/** @type {(reading: Reading) => number} */ value) =>
    sum(readings.map((reading) => reading.weight * value(reading))) / weight;
  const time = meanOf((reading) => reading.time);
  const heard = meanOf((reading) => reading.heard);
  const variance = meanOf((reading) => (reading.heard - heard) ** 2);
  const timeVariance = meanOf((reading) => (reading.time - time) ** 2);
  const covariance = meanOf((reading) => (reading.time - time) * (reading.heard - heard));
  // A report that swings steadily one way must not be taken for a sawtooth.
  const dueToSlope = timeVariance > 0 ? covariance ** 2 / timeVariance : 0;
  return { time, heard, spread: Math.sqrt(Math.max(variance - dueToSlope, 0)), weight };
}
