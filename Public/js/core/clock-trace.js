import { ReadingBins } from "./reading-bins.js";
import { median } from "./statistics.js";

/** @import { Point } from "./reading-bins.js" */

/**
 * The clock has stepped when `points` in a row lie `distance` seconds to one side of those before.
 */
const STEPS = [
  { points: 3, distance: 0.006 },
  { points: 5, distance: 0.002 },
  { points: 14, distance: 0.001 },
];
const POINTS_COMPARED = 20;
/**
 * On a busy machine, PulseAudio's report swings by milliseconds and comes back, while the sound
 * does not move. A real step leaves the points level. So a run that has `POINTS_COMPARED` points
 * ends only at a step that is level to within `tolerance` seconds, or larger than `maxSwing`.
 */
const LEVEL = { tolerance: 0.0003, maxSwing: 0.015 };

/** The recent past of an audio clock against local time, in runs that have no step in them. */
export class ClockTrace {
  bins = new ReadingBins();
  /**
   * No run is empty. The last run reaches the present.
   * @type {Point[][]}
   */
  runs = [];
  /**
   * How far a point typically lies from its neighbours' mean. Drift and steps do not affect this.
   */
  scatter = 0;

  /**
   * Adds a reading, and returns whether it completed a point.
   * @param {number} time Local time.
   * @param {number} audioTime
   * @param {number} since Earlier points are forgotten.
   */
  add(time, audioTime, since) {
    const points = this.bins.add({ time, heard: audioTime - time });
    if (points.length === 0) return false;
    const lastRun = this.runs.pop() ?? [];
    this.runs.push([...lastRun, ...points]);
    this.runs = this.runs
      .map((run) => run.filter((point) => point.time > since))
      .filter((run) => run.length > 0);
    this.scatter = scatterOf(this.runs.flat());
    return true;
  }

  /** @param {(time: number) => number} trend How the clock would have moved without a step. */
  splitAtStep(trend) {
    const run = this.runs.at(-1) ?? [];
    const levels = run.map((point) => point.heard - trend(point.time));
    for (const { points, distance } of STEPS) {
      if (run.length <= points) continue;
      const before = median(levels.slice(0, -points).slice(-POINTS_COMPARED));
      const deviations = levels.slice(-points).map((level) => level - before);
      const limit = Math.max(distance, (8 * this.scatter) / Math.sqrt(points));
      const lowest = Math.min(...deviations);
      const highest = Math.max(...deviations);
      const step = Math.max(lowest, -highest);
      const isLevel = highest - lowest < Math.max(LEVEL.tolerance, 5 * this.scatter);
      const isSwing = !isLevel && step < LEVEL.maxSwing && run.length > POINTS_COMPARED;
      if (step > limit && !isSwing) {
        const afterStep = run.splice(-points);
        // The first point may straddle the step.
        this.runs.push(afterStep.slice(1));
        return;
      }
    }
  }
}

/** @param {Point[]} points */
function scatterOf(points) {
  const bends = points.slice(2).map((point, index) => {
    return Math.abs(points[index + 1].heard - (points[index].heard + point.heard) / 2);
  });
  return bends.length < 6 ? 0 : 1.5 * median(bends);
}
