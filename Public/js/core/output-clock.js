import { clamp, median } from "./statistics.js";

/** Readings are averaged in overlapping triangular bins this many seconds apart. */
const BIN_SPACING = 0.5;
const MOST_BINS = 120;
/** The offset is a mean over this many bins at least, and over twice as many while they agree. */
const FEWEST_BINS = 3;
/** How many standard errors apart two means may lie and still agree. */
const AGREEMENT = 2.5;
const LEAST_NOISE = 20e-6;
/** Sound cards run within about this of their nominal rate, and never beyond the second. */
const TYPICAL_DRIFT = 300e-6;
const LARGEST_DRIFT = 1.5e-3;

/**
 * Weighted sums of local time, and of how far the heard and the rendered audio time lie from it.
 * @typedef {{ index: number, weight: number, time: number, heard: number, rendered: number }} Bin
 */

/**
 * The local time at which each moment of the audio clock leaves the speaker. All in seconds.
 *
 * Single readings scatter by several milliseconds, and for the first ten seconds the system's
 * report of its own latency wanders. So the drift comes from the rendering clock, which that does
 * not touch, and the offset from the longest recent stretch of readings that agree.
 */
export class OutputClock {
  /** @type {Bin[]} */
  #bins = [];
  #readings = 0;
  #origin = 0;
  #offset = 0;
  #drift = 0;
  #latency = 0;
  #uncertainty = 0;

  get isReady() {
    return this.#readings >= 4;
  }

  /** Local seconds per audio second. */
  get rate() {
    return 1 / (1 + this.#drift);
  }

  /** From rendering to the speaker. */
  get latency() {
    return this.#latency;
  }

  /** The likely error, if the system reports its latency truly. */
  get uncertainty() {
    return this.#uncertainty;
  }

  /** @param {number} audioTime */
  localTime(audioTime) {
    return this.#origin + (audioTime - this.#offset - this.#origin) * this.rate;
  }

  /**
   * @param {number} time Local time.
   * @param {number} heard The audio time at the speaker then.
   * @param {number} rendered The audio time being rendered then.
   */
  add(time, heard, rendered) {
    const place = time / BIN_SPACING;
    const index = Math.floor(place);
    const isNewBin = this.#bins.at(-1)?.index !== index + 1;
    for (const each of [index, index + 1]) {
      const bin = this.#bin(each);
      const weight = Math.max(1 - Math.abs(place - each), 1e-6);
      bin.weight += weight;
      bin.time += weight * time;
      bin.heard += weight * (heard - time);
      bin.rendered += weight * (rendered - time);
    }
    this.#readings += 1;
    if (isNewBin || this.#bins.length <= FEWEST_BINS + 2) this.#fit(index);
  }

  /** @param {number} index */
  #bin(index) {
    const known = this.#bins.slice(-2).find((bin) => bin.index === index);
    if (known) return known;
    const bin = { index, weight: 0, time: 0, heard: 0, rendered: 0 };
    this.#bins = [...this.#bins.filter((each) => each.index > index - MOST_BINS), bin];
    return bin;
  }

  /** @param {number} current The older of the two bins that are still filling. */
  #fit(current) {
    const full = this.#bins.filter((bin) => bin.index < current);
    const bins = (full.length >= FEWEST_BINS ? full : this.#bins).map((bin) => ({
      weight: bin.weight,
      time: bin.time / bin.weight,
      heard: bin.heard / bin.weight,
      rendered: bin.rendered / bin.weight,
    }));
    this.#drift = drift(bins);
    this.#origin = bins[bins.length - 1].time;
    const offsets = bins.map((bin) => ({
      weight: bin.weight,
      value: bin.heard - this.#drift * (bin.time - this.#origin),
    }));
    ({ mean: this.#offset, error: this.#uncertainty } = recentMean(offsets));
    this.#latency = median(bins.slice(-FEWEST_BINS).map((bin) => bin.rendered - bin.heard));
  }
}

/**
 * The median slope between bins a quarter of the record apart: an underrun, which steps the
 * rendering clock, spoils only a quarter of them.
 * @param {{ time: number, rendered: number }[]} bins
 */
function drift(bins) {
  if (bins.length < 8) return 0;
  const lag = bins.length >> 2;
  const slopes = bins.slice(lag).map((bin, index) => {
    return (bin.rendered - bins[index].rendered) / (bin.time - bins[index].time);
  });
  const slope = median(slopes);
  // A slope that is still mostly noise counts for little.
  const error = median(slopes.map((each) => Math.abs(each - slope)));
  return clamp(slope / (1 + (error / TYPICAL_DRIFT) ** 2), -LARGEST_DRIFT, LARGEST_DRIFT);
}

/**
 * The mean of the longest run of latest values that no shorter run contradicts.
 * @param {{ value: number, weight: number }[]} values
 */
function recentMean(values) {
  const steps = values.slice(1).map((each, index) => Math.abs(each.value - values[index].value));
  const noise = Math.max(median(steps), LEAST_NOISE);
  let [low, high] = [-Infinity, Infinity];
  let best = { mean: 0, error: 0 };
  for (let count = FEWEST_BINS; count < 2 * Math.max(values.length, FEWEST_BINS); count *= 2) {
    const run = values.slice(-count);
    const weight = run.reduce((sum, each) => sum + each.weight, 0);
    const mean = run.reduce((sum, each) => sum + each.value * each.weight, 0) / weight;
    if (mean < low || mean > high) break;
    const error = noise / Math.sqrt(run.length);
    low = Math.max(low, mean - AGREEMENT * error);
    high = Math.min(high, mean + AGREEMENT * error);
    best = { mean, error };
  }
  return best;
}
