import { ReadingBins } from "./reading-bins.js";
import { clamp, mean, median, sum } from "./statistics.js";

/** @import { Point } from "./reading-bins.js" */

/** Seconds of readings that the line goes through. */
const MEMORY = 35;
/** Sound cards run within about this of their nominal rate, and never beyond the second. */
const TYPICAL_DRIFT = 300e-6;
const LARGEST_DRIFT = 1.5e-3;
/** A system's report of its latency strays by about this for seconds at a time. */
const STRAY = 0.0015;
/**
 * That report is at its worst when a stream is new: PulseAudio's is up to 15 ms out, and takes
 * 15 s to settle. So only this newest share of a clock's life counts, or at least so many seconds.
 */
const TRUSTED = { share: 0.55, seconds: 1.5 };
/** The latency has changed when this many points in a row lie this far to one side of the line. */
const STEPS = [
  { points: 3, distance: 0.006 },
  { points: 14, distance: 0.001 },
];
const LATENCY_READINGS = 100;

/**
 * The local time at which each moment of the audio clock leaves the speaker. All in seconds.
 * Single readings scatter by many milliseconds, so this is a line through all since the latency
 * last changed.
 */
export class OutputClock {
  #bins = new ReadingBins();
  /**
   * Runs of points with one latency each. The last is the present.
   * @type {Point[][]}
   */
  #runs = [[]];
  #readings = 0;
  #started = 0;
  #origin = 0;
  #offset = 0;
  #drift = 0;
  /** From rendering to the speaker. */
  latency = 0;
  /** The likely error, if the system reports its latency truly. */
  uncertainty = 0;
  #burst;
  #uncounted = 0;

  /** @param {number} [burst] How much audio the browser renders at a time. */
  constructor(burst = 0) {
    this.#burst = burst;
  }

  get isReady() {
    return this.#readings >= 4;
  }

  /** Local seconds per audio second. */
  get rate() {
    return 1 / (1 + this.#drift);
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
    if (this.#readings === 0) this.#started = time;
    this.#readings += 1;
    this.latency += (rendered - heard - this.latency) / Math.min(this.#readings, LATENCY_READINGS);
    const points = this.#bins.add({ time, heard: heard - time });
    this.#runs[this.#runs.length - 1].push(...points);
    if (points.length > 0) {
      const kept = clamp(TRUSTED.share * (time - this.#started), TRUSTED.seconds, MEMORY);
      this.#runs = this.#runs.map((run) => run.filter((point) => point.time > time - kept));
      this.#runs = this.#runs.filter((run) => run.length > 0);
    }
    if (this.#runs.every((run) => run.length === 0)) {
      // Just started, or just woken from a long sleep.
      this.#runs = [[]];
      const { latest } = this.#bins;
      this.#measureSawtooth([latest]);
      [this.#origin, this.#offset] = [latest.time, latest.heard - this.#uncounted];
    } else if (points.length > 0) {
      this.#splitAtStep();
      const line = fit(this.#runs);
      [this.#origin, this.#drift] = [time, line.drift];
      this.#measureSawtooth(this.#runs.flat());
      this.#offset = line.at(time) - this.#uncounted;
      this.uncertainty = line.uncertainty;
    }
  }

  /**
   * Chromium can hold up to a burst of audio that its timestamps leave out. That shows as a
   * sawtooth whose foot is the truth, and an even sawtooth's mean lies this far above its foot.
   * @param {Point[]} points
   */
  #measureSawtooth(points) {
    // A throttled timer reads too seldom to show it.
    const spreads = points.filter((point) => point.weight >= 4).map((point) => point.spread);
    if (spreads.length > 0)
      this.#uncounted = Math.min(Math.sqrt(3) * median(spreads), this.#burst / 2);
  }

  #splitAtStep() {
    const run = this.#runs[this.#runs.length - 1];
    const noise = scatter(this.#runs.flat());
    for (const { points, distance } of STEPS) {
      if (run.length <= points) continue;
      const line = fit([...this.#runs.slice(0, -1), run.slice(0, -points)]);
      const misses = run.slice(-points).map((point) => point.heard - line.at(point.time));
      const limit = Math.max(distance, (8 * noise) / Math.sqrt(points));
      if (Math.min(...misses) > limit || Math.max(...misses) < -limit) {
        // The first of them may straddle the step.
        this.#runs.push(run.splice(-points).slice(1));
        return;
      }
    }
  }
}

/**
 * Least squares for one drift through all the runs, held near none while there is little to go
 * on, and for the last run's offset.
 * @param {Point[][]} runs
 */
function fit(runs) {
  const times = runs.flatMap((run) => centred(run.map((point) => point.time)));
  const offsets = runs.flatMap((run) => centred(run.map((point) => point.heard)));
  const noise = Math.max(scatter(runs.flat()), STRAY);
  const slope = dot(times, offsets) / (dot(times, times) + (noise / TYPICAL_DRIFT) ** 2);
  const drift = clamp(slope, -LARGEST_DRIFT, LARGEST_DRIFT);
  const present = runs[runs.length - 1];
  const base = mean(present.map((point) => point.heard - drift * point.time));
  return {
    drift,
    at: (/** @type {number} */ time) => base + drift * time,
    uncertainty: noise / Math.sqrt(present.length),
  };
}

/**
 * How far a point typically lies from its neighbours' mean, which neither drift nor a step sways.
 * @param {Point[]} points
 */
function scatter(points) {
  const bends = points.slice(2).map((point, index) => {
    return Math.abs(points[index + 1].heard - (points[index].heard + point.heard) / 2);
  });
  return bends.length < 6 ? 0 : 1.5 * median(bends);
}

/** @param {number[]} values */
function centred(values) {
  const middle = mean(values);
  return values.map((value) => value - middle);
}

/**
 * @param {number[]} left
 * @param {number[]} right
 */
function dot(left, right) {
  return sum(left.map((value, index) => value * right[index]));
}
