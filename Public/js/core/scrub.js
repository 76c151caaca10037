import { clamp } from "./statistics.js";

/** The finest zoom. */
export const MIN_SECONDS_PER_PIXEL = 0.01;
/** A scrub that ends this many pixels from where it began is cancelled. */
const CANCEL_PIXELS = 8;
const LABEL_PIXELS = 76;
/** The seconds between major ticks, each with the number of minor steps that it divides into. */
const TICK_INTERVALS = [
  [1, 10],
  [2, 4],
  [5, 5],
  [10, 10],
  [15, 3],
  [30, 6],
  [60, 6],
  [120, 4],
  [300, 5],
  [600, 10],
  [900, 3],
  [1800, 6],
  [3600, 6],
  [7200, 4],
  [21_600, 6],
  [86_400, 4],
];

/** A timeline that slides under a fixed centre, at a zoom. */
export class Scrub {
  /** From 0, where the whole track shows wherever the centre is, to 1, the finest. */
  zoom = 0;

  /**
   * @param {number} origin
   * @param {import("./live.js").Range} range
   * @param {number} width In pixels.
   */
  constructor(origin, { start, end }, width) {
    this.origin = clamp(origin, start, end);
    this.position = this.origin;
    this.start = start;
    this.end = end;
    this.width = width;
  }

  get secondsPerPixel() {
    const coarsest = Math.max((this.end - this.start) / (this.width / 2), MIN_SECONDS_PER_PIXEL);
    return coarsest * (MIN_SECONDS_PER_PIXEL / coarsest) ** this.zoom;
  }

  get isAtOrigin() {
    return Math.abs(this.position - this.origin) <= CANCEL_PIXELS * this.secondsPerPixel;
  }

  /** @param {number} zoom */
  zoomTo(zoom) {
    this.zoom = clamp(zoom, 0, 1);
  }

  /** @param {number} pixels Positive is forwards. */
  advance(pixels) {
    this.position = clamp(this.position + pixels * this.secondsPerPixel, this.start, this.end);
  }

  /** @param {number} time */
  pixelOf(time) {
    return this.width / 2 + (time - this.position) / this.secondsPerPixel;
  }

  /** The ticks in view. The major ones are far enough apart for a label each. */
  get ticks() {
    const minInterval = LABEL_PIXELS * this.secondsPerPixel;
    const [major, parts] = TICK_INTERVALS.find(([seconds]) => seconds >= minInterval) ?? [
      86_400 * Math.ceil(minInterval / 86_400),
      4,
    ];
    const step = major / parts;
    const reach = (this.width / 2 + LABEL_PIXELS) * this.secondsPerPixel;
    const first = Math.ceil(Math.max(this.position - reach, this.start) / step);
    const last = Math.floor(Math.min(this.position + reach, this.end) / step);
    return Array.from({ length: last - first + 1 }, (_, index) => ({
      time: ((first + index) * major) / parts,
      isMajor: (first + index) % parts === 0,
    }));
  }
}
