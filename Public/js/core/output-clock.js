import { ReadingBins } from "./reading-bins.js";
import { clamp, mean, median, sum } from "./statistics.js";

/** @import { Point } from "./reading-bins.js" */

/** Seconds of readings that the line goes through. */
const MEMORY = 35;
/** Sound cards run within about this of their nominal rate, and never beyond the second. */
const TYPICAL_DRIFT = 300e-6;
const LARGEST_DRIFT = 1.5e-3;
/** A system's report of its latency strays by about this for seconds at a time. */
const STRAY = 0.001;
/**
 * PulseAudio's report starts out wrong by up to `size`, wanders for `peak` seconds and then
 * settles with this time constant. The size is fitted, so it is nothing where there is no error.
 */
const START_UP = { size: 0.005, peak: 5, timeConstant: 4.5 };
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
    const points = this.#bins.add({ time, heard: heard - time, rendered: rendered - time });
    this.#runs[this.#runs.length - 1].push(...points);
    if (points.length > 0) {
      this.#runs = this.#runs.map((run) => run.filter((point) => point.time > time - MEMORY));
      this.#runs = this.#runs.filter((run) => run.length > 0);
    }
    if (this.#runs.every((run) => run.length === 0)) {
      // Just started, or just woken from a long sleep.
      this.#runs = [[]];
      const { latest } = this.#bins;
      [this.#origin, this.#offset] = [latest.time, latest.heard - this.#uncounted([latest])];
    } else if (points.length > 0) {
      this.#splitAtStep();
      const line = this.#fit(this.#runs[this.#runs.length - 1]);
      [this.#origin, this.#offset, this.#drift] = [
        time,
        line.settled(time) - this.#uncounted(this.#runs.flat()),
        line.drift,
      ];
      this.uncertainty = line.uncertainty;
    }
  }

  /**
   * Chromium can hold up to a burst of audio that its timestamps leave out. That shows as a
   * sawtooth whose foot is the truth, and an even sawtooth's mean lies this far above its foot.
   * @param {Point[]} points
   */
  #uncounted(points) {
    return Math.min(Math.sqrt(3) * median(points.map((point) => point.spread)), this.#burst / 2);
  }

  #splitAtStep() {
    const run = this.#runs[this.#runs.length - 1];
    const noise = scatter(this.#runs.flat());
    for (const { points, distance } of STEPS) {
      if (run.length <= points) continue;
      const line = this.#fit(run.slice(0, -points), points);
      const misses = run.slice(-points).map((point) => point.heard - line.reported(point.time));
      const limit = Math.max(distance, (8 * noise) / Math.sqrt(points));
      if (Math.min(...misses) > limit || Math.max(...misses) < -limit) {
        // The first of them may straddle the step.
        this.#runs.push(run.splice(-points).slice(1));
        return;
      }
    }
  }

  /**
   * Least squares for an offset, a drift and a start-up error, the last two held near what is
   * expected of them.
   * @param {Point[]} run
   * @param {number} [ignored] How many of the newest points are in doubt.
   */
  #fit(run, ignored = 0) {
    const age = run[run.length - 1].time - this.#started;
    const points = run.filter(
      (point) => point.time - this.#started >= Math.min(START_UP.peak, age - 1.5),
    );
    const fading = (/** @type {number} */ time) => {
      return age < START_UP.peak + 1.5
        ? 0
        : Math.exp((this.#started + START_UP.peak - time) / START_UP.timeConstant);
    };
    const expected = renderingDrift(ignored > 0 ? [...this.#runs.slice(0, -1), run] : this.#runs);
    const times = centred(points.map((point) => point.time));
    const fades = centred(points.map((point) => fading(point.time)));
    const offsets = centred(points.map((point) => point.heard));
    const noise = Math.max(scatter(points), STRAY);

    const driftWeight = noise ** 2 / expected.variance;
    const tt = dot(times, times) + driftWeight;
    const ff = dot(fades, fades) + (noise / START_UP.size) ** 2;
    const tf = dot(times, fades);
    const to = dot(times, offsets) + driftWeight * expected.drift;
    const fo = dot(fades, offsets);
    const drift = clamp((to * ff - fo * tf) / (tt * ff - tf ** 2), -LARGEST_DRIFT, LARGEST_DRIFT);
    const size = (fo - tf * drift) / ff;

    const base = mean(
      points.map((point) => point.heard - drift * point.time - size * fading(point.time)),
    );
    return {
      drift,
      settled: (/** @type {number} */ time) => base + drift * time,
      reported: (/** @type {number} */ time) => base + drift * time + size * fading(time),
      uncertainty: (2 * noise) / Math.sqrt(points.length),
    };
  }
}

/**
 * The drift by the rendering clock, which is rough but owes nothing to the latency's report.
 * @param {Point[][]} runs
 */
function renderingDrift(runs) {
  const times = runs.flatMap((run) => centred(run.map((point) => point.time)));
  const offsets = runs.flatMap((run) => centred(run.map((point) => point.rendered)));
  const slope = dot(times, offsets) / (dot(times, times) || 1);
  const noise = Math.max(
    mean(offsets.map((offset, index) => (offset - slope * times[index]) ** 2)),
    STRAY ** 2,
  );
  const variance = 1 / (dot(times, times) / noise + TYPICAL_DRIFT ** -2);
  return { drift: (variance * dot(times, offsets)) / noise, variance };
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
