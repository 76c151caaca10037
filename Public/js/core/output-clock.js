import { fitClock, SETTLING } from "./clock-fit.js";
import { ClockTrace } from "./clock-trace.js";
import { isDense } from "./reading-bins.js";
import { median } from "./statistics.js";

/** @import { Point } from "./reading-bins.js" */

/** Seconds of readings that the line goes through. */
const WINDOW_SECONDS = 35;
/** Once a stream has settled, the fit uses only this share of its readings, the newest ones. */
const TRUSTED_SHARE = 0.6;
/** Rendering races ahead at first, to fill the system's buffers. */
const FILLING_SECONDS = 1;
/** The latency is an average over about this many seconds, and at least this many readings. */
const LATENCY_AVERAGE = { seconds: 1, readings: 10 };
/** By this age in seconds, the fit no longer moves quickly. */
const STEADY_AGE = 15;
/** Readings that spread by less than this show only noise, and no sawtooth. */
const MIN_SAWTOOTH = 0.001;

/**
 * The local time at which each moment of the audio clock leaves the speaker. All in seconds.
 * Single readings scatter by many milliseconds, so this fits a line through all readings since
 * the latency last changed.
 */
export class OutputClock {
  #heard = new ClockTrace();
  #rendered = new ClockTrace();
  /** @type {(time: number) => number} */
  #trend = () => 0;
  #readings = 0;
  #started = 0;
  #lastReading = 0;
  #origin = 0;
  #offset = 0;
  #drift = 0;
  /** The time from rendering to the speaker. */
  latency = 0;
  /** The likely error, if the system reports its latency truly. */
  uncertainty = 0;
  #burst;
  #sawtoothBias = 0;

  /** @param {number} [burst] How much audio the browser renders at a time. */
  constructor(burst = 0) {
    this.#burst = burst;
  }

  get isReady() {
    return this.#readings >= 4;
  }

  /** The stream has settled, and its readings hardly scatter, so that a few are as good as many. */
  get isSteady() {
    return this.#lastReading - this.#started > STEADY_AGE && this.#sawtoothBias === 0;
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
   * @param {number} [renderedAt] When that burst was rendered, give or take a constant. Without
   *   it, a timer that beats slowly against the bursts looks like drift.
   */
  add(time, heard, rendered, renderedAt = time) {
    if (this.#readings === 0) this.#started = time;
    this.#readings += 1;
    const share = Math.min(
      (time - this.#lastReading) / LATENCY_AVERAGE.seconds,
      1 / LATENCY_AVERAGE.readings,
    );
    this.latency += (rendered - heard - this.latency) * Math.max(share, 1 / this.#readings);
    this.#lastReading = time;
    const age = time - this.#started;
    const renderedByNow = rendered + (time - renderedAt);
    if (age > FILLING_SECONDS) {
      const hasRenderedPoint = this.#rendered.add(time, renderedByNow, time - WINDOW_SECONDS);
      if (hasRenderedPoint) this.#rendered.splitAtStep((at) => this.#drift * at);
    }
    const kept =
      age < SETTLING.age ? WINDOW_SECONDS : Math.min(TRUSTED_SHARE * age, WINDOW_SECONDS);
    const hasNewPoint = this.#heard.add(time, heard, time - kept);
    if (this.#heard.runs.length === 0) {
      // The output has just started, or the page has woken from a long sleep.
      const { latest } = this.#heard.bins;
      this.#measureSawtooth([latest]);
      this.#origin = latest.time;
      this.#offset = latest.heard - this.#sawtoothBias;
    } else if (hasNewPoint) {
      this.#heard.splitAtStep(this.#trend);
      const line = fitClock(this.#heard, this.#rendered, this.#started, time);
      this.#origin = time;
      this.#drift = line.drift;
      this.#trend = line.trend;
      this.#measureSawtooth(this.#heard.runs.at(-1) ?? []);
      this.#offset = line.at(time) - this.#sawtoothBias;
      this.uncertainty = line.uncertainty;
    }
  }

  /**
   * Where Chromium resamples for the output, it holds up to a burst of audio that its timestamps
   * leave out. That shows as a sawtooth whose foot is the truth. An even sawtooth's mean lies
   * √3 standard deviations above its foot.
   * @param {Point[]} points
   */
  #measureSawtooth(points) {
    const spreads = points.filter(isDense).map((point) => point.spread);
    if (spreads.length === 0) return;
    const spread = median(spreads);
    this.#sawtoothBias =
      spread < MIN_SAWTOOTH ? 0 : Math.min(Math.sqrt(3) * spread, this.#burst / 2);
  }
}
