import { RenderPhase } from "./render-phase.js";

/**
 * How a browser's clocks are to be read. docs/sync.md lists the engines.
 * - `output`: its timestamp is of the sound as it leaves the speaker, so the latency is in it.
 * - `rendering`: its timestamp is of the sound as it is rendered, so the latency must be added.
 * - `currentTime`: its timestamp is of no use, so `currentTime` is read and the latency added.
 * @typedef {"output" | "rendering" | "currentTime"} ClockModel
 *
 * The part of an `AudioContext` that tells the time.
 * @typedef {Pick<AudioContext, "currentTime"> &
 *   Partial<Pick<AudioContext, "baseLatency" | "outputLatency" | "getOutputTimestamp">>} AudioClock
 *
 * @typedef {object} ClockReading
 * @property {number} time Local time.
 * @property {number} heard The audio time at the speaker then, if no latency needs adding.
 * @property {number} rendered The audio time being rendered then.
 * @property {number} renderedAt The local time at which that burst was rendered.
 *
 * @typedef {{ currentTime: number, contextTime: number }} Progress
 */

// All times are in seconds.

/** The latency assumed where a browser reports none: a guess at a phone's own speaker. */
export const DEFAULT_LATENCY = 0.02;
const MAX_LATENCY = 3;
/** Rendering races at first, to fill the system's buffers. Readings are then up to 200 ms out. */
const WARM_UP = 0.12;
/** A timestamp is zero until the first sound has left the speaker, which may take this long. */
const MAX_ZERO_TIMESTAMP = 0.6;
/** Over `seconds` of rendering, a true timestamp advances by at least `share` of that time. */
const PROGRESS = { seconds: 0.06, share: 0.25 };
/** Allows for rounded timers, and for a burst that is rendered while the fields are read. */
const TIMESTAMP_TOLERANCE = 0.025;
/** No real output has less latency than this. */
const MIN_LATENCY = 0.004;
/** The model is chosen by a majority of this many readings, so that a glitch does not change it. */
const VOTES = 50;
/** The sound waits this long for Firefox's latency, and then starts from the default. */
const MAX_LATENCY_WAIT = 1;
/** A running clock that stands still for this long, and for two bursts, has stalled. */
const STALL = 0.25;

/** Reads a running audio context's clocks, and works out what its browser means by them. */
export class ClockReader {
  /**
   * Null until the first readings have shown which model fits.
   * @type {ClockModel | null}
   */
  model = null;
  /** For how long the clock has been seen to stand still. */
  stillFor = 0;
  #context;
  #now;
  #startedAt;
  #previous;
  /** @type {number | null} */
  #reportedLatency = null;
  #phase = new RenderPhase();
  /** @type {Progress[]} */
  #progress = [];
  /** @type {ClockModel[]} */
  #votes = [];

  /**
   * @param {AudioClock} context
   * @param {() => number} now Local time.
   */
  constructor(context, now) {
    this.#context = context;
    this.#now = now;
    this.#startedAt = context.currentTime;
    this.#previous = { time: now(), currentTime: context.currentTime };
  }

  /** The browser's `outputLatency`, or null if it has given none that can be true. */
  get reportedLatency() {
    return this.#reportedLatency;
  }

  /** The latency that the readings leave out. */
  get addedLatency() {
    return this.model === "output" ? 0 : (this.#reportedLatency ?? DEFAULT_LATENCY);
  }

  /** This browser will report its latency, but has not been asked yet. */
  get awaitsLatency() {
    return this.#burst === 0 && this.#reportedLatency === null;
  }

  get isStalled() {
    return this.stillFor > Math.max(STALL, 2 * this.#burst);
  }

  /**
   * Takes a reading. Returns null while the output starts or stalls, and for a reading that cannot
   * be true.
   * @returns {ClockReading | null}
   */
  read() {
    const { currentTime } = this.#context;
    const time = this.#now();
    this.#watchForStall(time, currentTime);
    if (this.isStalled || currentTime === this.#startedAt) return null;
    return this.#burst > 0
      ? this.#readTimestamp(time, currentTime)
      : this.#readWithoutTimestamp(time, currentTime);
  }

  /** How much audio the browser renders at a time, or 0 if it does not say. */
  get #burst() {
    return this.#context.baseLatency || 0;
  }

  /**
   * @param {number} time
   * @param {number} currentTime
   */
  #watchForStall(time, currentTime) {
    // A frozen page's clock stands still too, so one long wait counts for little.
    const waited = Math.min(time - this.#previous.time, STALL);
    this.stillFor = currentTime === this.#previous.currentTime ? this.stillFor + waited : 0;
    this.#previous = { time, currentTime };
  }

  /**
   * @param {number} time
   * @param {number} currentTime
   */
  #readTimestamp(time, currentTime) {
    const { contextTime = 0, performanceTime = 0 } = this.#context.getOutputTimestamp?.() ?? {};
    const renderedAt = performanceTime / 1000;
    this.#askLatency();
    const fit = this.#classify({ currentTime, contextTime }, time - renderedAt);
    if (fit === null || currentTime - this.#startedAt < WARM_UP) return null;
    this.#vote(fit);
    if (this.model === "currentTime") return this.#fromCurrentTime(time, currentTime);
    if (fit === "currentTime") return null;
    return { time, heard: contextTime + (time - renderedAt), rendered: currentTime, renderedAt };
  }

  /**
   * Reads the clock in Firefox, which is known by its `baseLatency` of 0. Firefox's timestamp only
   * repeats `currentTime`. It measures its latency once for each output, at the first use of either
   * `outputLatency` or the timestamp. The reader asks only midway between two bursts, for two
   * reasons:
   * - The measurement catches the output's buffer at whatever fill it has, which swings by a burst.
   * - On PulseAudio, a measurement during a burst deadlocks with the audio thread, and hangs the page
   *   for good. See `MediaTrackGraphImpl::AudioOutputLatency` in Firefox's source.
   * @param {number} time
   * @param {number} currentTime
   */
  #readWithoutTimestamp(time, currentTime) {
    this.#phase.add(time, currentTime);
    if (this.#phase.isMidway) this.#askLatency();
    if (this.#reportedLatency !== null || currentTime - this.#startedAt > MAX_LATENCY_WAIT)
      this.model = "currentTime";
    return this.model && !this.#phase.isStale ? this.#fromCurrentTime(time, currentTime) : null;
  }

  /**
   * @param {number} time
   * @param {number} currentTime
   */
  #fromCurrentTime(time, currentTime) {
    return { time, heard: currentTime - this.#burst, rendered: currentTime, renderedAt: time };
  }

  #askLatency() {
    const latency = this.#context.outputLatency ?? 0;
    if (latency > 0 && latency < MAX_LATENCY) this.#reportedLatency = latency;
  }

  /**
   * The model that one timestamp fits, or null if it is too soon to say.
   * @param {Progress} progress
   * @param {number} age How long ago the timestamp says that it was taken.
   * @returns {ClockModel | null}
   */
  #classify(progress, age) {
    const { currentTime, contextTime } = progress;
    if (!(contextTime > 0))
      return currentTime - this.#startedAt < MAX_ZERO_TIMESTAMP ? null : "currentTime";
    const earlier = this.#earlierProgress(progress);
    if (!earlier) return null;
    // Safari 15.1 to 17 divides `contextTime` by the sample rate twice, so that it hardly moves.
    const advances =
      contextTime - earlier.contextTime >= PROGRESS.share * (currentTime - earlier.currentTime);
    // WebKitGTK's `performanceTime` runs ever further into the future.
    const isPast = age > -TIMESTAMP_TOLERANCE;
    const lag = currentTime - (contextTime + age);
    const isBehindRendering = lag > -TIMESTAMP_TOLERANCE && lag < MAX_LATENCY;
    if (!advances || !isPast || !isBehindRendering) return "currentTime";
    const latencyInTimestamp = Math.min(currentTime - contextTime - this.#burst, lag);
    const expected = Math.max((this.#reportedLatency ?? 0) / 2, MIN_LATENCY);
    return latencyInTimestamp >= expected ? "output" : "rendering";
  }

  /**
   * Records `progress`, and returns the newest earlier record that is old enough to compare with.
   * @param {Progress} progress
   */
  #earlierProgress(progress) {
    if (progress.currentTime !== this.#progress.at(-1)?.currentTime) this.#progress.push(progress);
    const limit = progress.currentTime - PROGRESS.seconds;
    while (this.#progress[1]?.currentTime <= limit) this.#progress.shift();
    return this.#progress[0].currentTime <= limit ? this.#progress[0] : null;
  }

  /** @param {ClockModel} fit */
  #vote(fit) {
    this.#votes.push(fit);
    if (this.#votes.length > VOTES) this.#votes.shift();
    if (fit === this.model) return;
    const support = this.#votes.filter((vote) => vote === fit).length;
    if (support > this.#votes.length / 2) this.model = fit;
  }
}
