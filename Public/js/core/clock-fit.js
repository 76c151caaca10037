import { isDense } from "./reading-bins.js";
import { clamp } from "./statistics.js";

/** @import { ClockTrace } from "./clock-trace.js" */
/** @import { Point } from "./reading-bins.js" */

/** How far a sound card's rate is from its nominal one: typically, and at most. */
const TYPICAL_DRIFT = 300e-6;
const MAX_DRIFT = 1.5e-3;
/**
 * PulseAudio smooths its report of the latency. If its first sample is a little off, the report is
 * right after about a second, swings three times as far the other way, and then settles. The
 * figures come from recordings.
 */
const SWING = {
  /** The error at the start, as a share of its peak. */
  start: -0.35,
  /** The stream's age in seconds when the error is zero, when it peaks, and when it starts to fade. */
  zero: 1,
  peak: 3.7,
  decay: 5,
  /** The peak to allow for, in seconds. Most are under 2 ms, but one in fifteen is over 10 ms. */
  size: 0.01,
};
/**
 * From `age` on, the fit takes the error only to fade: from up to `size`, with a time constant of
 * `seconds`.
 */
export const SETTLING = { age: 11, size: 0.1, seconds: 4 };
/**
 * The report also strays for seconds at a time, so each point is taken to have at least this noise.
 */
const MIN_NOISE = 0.001;
/**
 * A point counts for less when its distance from the line exceeds both this and twice the scatter.
 */
const OUTLIER = 0.0005;
const ROUNDS = 3;

/** Weighted sums of products of time, fade and value, about each run's own means. */
class Moments {
  // This prior holds the drift near none while there is little to go on.
  timeTime = TYPICAL_DRIFT ** -2;
  fadeFade = 0;
  timeFade = 0;
  timeValue = 0;
  fadeValue = 0;

  /**
   * Adds a run to the sums, and returns the run's means.
   * @param {Point[]} run
   * @param {number[]} fades
   * @param {number[]} weights
   */
  add(run, fades, weights) {
    let total = 0;
    let time = 0;
    let fade = 0;
    let value = 0;
    for (let index = 0; index < run.length; index++) {
      total += weights[index];
      const share = weights[index] / total;
      const dTime = run[index].time - time;
      const dFade = fades[index] - fade;
      const dValue = run[index].heard - value;
      // Welford's update, which keeps its precision however large the times are.
      const weight = weights[index] * (1 - share);
      this.timeTime += weight * dTime * dTime;
      this.fadeFade += weight * dFade * dFade;
      this.timeFade += weight * dTime * dFade;
      this.timeValue += weight * dTime * dValue;
      this.fadeValue += weight * dFade * dValue;
      time += share * dTime;
      fade += share * dFade;
      value += share * dValue;
    }
    return { time, fade, value };
  }

  /** @param {number} likelyError The prior for the size of the fading error. */
  solve(likelyError) {
    const fadeFade = this.fadeFade + likelyError ** -2;
    const slope =
      (this.timeValue * fadeFade - this.fadeValue * this.timeFade) /
      (this.timeTime * fadeFade - this.timeFade ** 2);
    const drift = clamp(slope, -MAX_DRIFT, MAX_DRIFT);
    return { drift, error: (this.fadeValue - drift * this.timeFade) / fadeFade };
  }
}

/**
 * The error in a young stream's latency report at an age, as a share of the error's peak.
 * @param {number} age
 */
function swingAt(age) {
  if (age > SWING.decay) return Math.exp((SWING.decay - age) / SETTLING.seconds);
  return clamp((age - SWING.zero) / (SWING.peak - SWING.zero), SWING.start, 1);
}

/**
 * Fits `heard = offset + drift * time + error * fade`, where each run has an offset of its own. The
 * rendering clock shares the drift and has no such error, which tells the two apart.
 * @param {ClockTrace} heard Not empty.
 * @param {ClockTrace} rendered
 * @param {number} started Local time of the stream's first reading.
 * @param {number} now
 */
export function fitClock(heard, rendered, started, now) {
  const isYoung = now - started < SETTLING.age;
  const fadeAt = (/** @type {number} */ time) =>
    isYoung ? swingAt(time - started) : Math.exp((started - time) / SETTLING.seconds);
  const noise = Math.max(heard.scatter, MIN_NOISE);
  const renderedNoise = Math.max(rendered.scatter, MIN_NOISE);
  const outlier = Math.max(OUTLIER, 2 * heard.scatter);
  const steady = new Moments();
  for (const run of rendered.runs) {
    // Sparse readings alias the rendering clock's sawtooth, which then looks like drift.
    const points = run.filter(isDense);
    steady.add(
      points,
      Array(points.length).fill(0),
      Array(points.length).fill(renderedNoise ** -2),
    );
  }

  const fades = heard.runs.map((run) => run.map((point) => fadeAt(point.time)));
  let weights = heard.runs.map((run) => run.map(() => noise ** -2));
  let line = { drift: 0, error: 0, offset: 0 };
  for (let round = 0; round < ROUNDS; round++) {
    const moments = Object.assign(new Moments(), steady);
    const means = heard.runs.map((run, at) => moments.add(run, fades[at], weights[at]));
    // A swing is seldom large, but a large one must not be taken for drift.
    const likelyError = isYoung ? Math.hypot(SWING.size, 2 * line.error) : SETTLING.size;
    const { drift, error } = moments.solve(likelyError);
    const offsets = means.map(({ time, fade, value }) => value - drift * time - error * fade);
    weights = heard.runs.map((run, at) =>
      run.map((point, index) => {
        const residual = point.heard - offsets[at] - drift * point.time - error * fades[at][index];
        return Math.min(1, outlier / Math.abs(residual)) / noise ** 2;
      }),
    );
    line = { drift, error, offset: offsets[offsets.length - 1] };
  }
  return {
    drift: line.drift,
    at: (/** @type {number} */ time) => line.offset + line.drift * time,
    /** How the reports would move without steps or noise. */
    trend: (/** @type {number} */ time) => line.drift * time + line.error * fadeAt(time),
    uncertainty: noise / Math.sqrt(weights[weights.length - 1].length),
  };
}
