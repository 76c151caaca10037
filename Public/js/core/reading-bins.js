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
 *   deviation of `heard`, and `weight` about half the number of readings.
 * @typedef {Reading & { index: number, weight: number, square: number }} Bin Weighted sums.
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
      const bin = this.#open.find((each) => each.index === index);
      const weight = Math.max(1 - Math.abs(place - index), 1e-6);
      return {
        index,
        weight: (bin?.weight ?? 0) + weight,
        time: (bin?.time ?? 0) + weight * time,
        heard: (bin?.heard ?? 0) + weight * heard,
        square: (bin?.square ?? 0) + weight * heard ** 2,
      };
    });
    return closed.map((bin) => mean([bin]));
  }
}

/**
 * @param {Bin[]} bins
 * @returns {Point}
 */
function mean(bins) {
  const weight = sum(bins.map((bin) => bin.weight));
  const of = (/** @type {keyof Bin} */ field) => sum(bins.map((bin) => bin[field])) / weight;
  const spread = Math.sqrt(Math.max(of("square") - of("heard") ** 2, 0));
  return { time: of("time"), heard: of("heard"), spread, weight };
}
