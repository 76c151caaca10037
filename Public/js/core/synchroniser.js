import { ClockReader } from "./clock-reader.js";
import { OutputClock } from "./output-clock.js";
import { STREAM_RATE } from "./stream.js";

/** @import { AudioClock } from "./clock-reader.js" */
/** @import { OutputDelays } from "./output-delays.js" */
/** @import { Playout } from "./playout.js" */
/** @import { ServerClock } from "./server-clock.js" */

/**
 * The output is taken to have stopped if no reading came for `SLEEP_GAP` seconds, and the next one
 * is more than `MAX_ERROR_AFTER_SLEEP` seconds off the fitted line.
 */
const SLEEP_GAP = 2;
const MAX_ERROR_AFTER_SLEEP = 0.04;

/**
 * Seconds between readings of the audio clock. Each wakes the page, so a steady clock is read seldom.
 * That interval is no multiple of a usual burst, and still gives enough readings to show a sawtooth.
 */
export const READING_INTERVAL = { quick: 0.01, steady: 0.097 };

/** @typedef {{ sampleRate: number, earliestFrame: number, context: AudioClock }} ClockedOutput */

/**
 * Maps an output's frames to server time, and steers playouts so that each frame is heard on time.
 */
export class Synchroniser {
  clockReader;
  outputClock;
  /**
   * The system's name for the output, if the browser gives it.
   * @type {string | null}
   */
  outputName = null;
  #lastReading = Infinity;
  #hasStalled = false;
  #appliedDelay = 0;
  #output;
  #playouts;
  #delays;
  #now;

  /**
   * @param {ClockedOutput} output
   * @param {Playout[]} playouts One for each stream that plays on the output.
   * @param {OutputDelays} delays
   * @param {() => number} now Local time.
   */
  constructor(output, playouts, delays, now) {
    this.#output = output;
    this.#playouts = playouts;
    this.#delays = delays;
    this.#now = now;
    this.clockReader = new ClockReader(output.context, now);
    this.outputClock = new OutputClock(output.context.baseLatency);
  }

  /** Seconds from rendering to the ear, with the device's delay. */
  get latency() {
    return this.outputClock.latency + this.#delays.advance;
  }

  /** Seconds until `readClock` should be called again. */
  get readingInterval() {
    // In the other models a reading is out by a burst or a timer's step, and only many tell the time.
    const isSteady = this.clockReader.model === "output" && this.outputClock.isSteady;
    return isSteady ? READING_INTERVAL.steady : READING_INTERVAL.quick;
  }

  /** Call at `readingInterval` while the output runs. */
  readClock() {
    const { model } = this.clockReader;
    const reading = this.clockReader.read();
    this.#hasStalled ||= this.clockReader.isStalled;
    if (!reading) return;
    const { time, heard, rendered, renderedAt } = reading;
    // When a page is frozen or a device sleeps, the output may stop without saying so.
    const isLost = Math.abs(this.outputClock.localTime(heard) - time) > MAX_ERROR_AFTER_SLEEP;
    const hasStopped = this.#hasStalled || (time - this.#lastReading > SLEEP_GAP && isLost);
    if (hasStopped) this.#clearPlayouts();
    if (hasStopped || model !== this.clockReader.model) this.#resetOutputClock();
    this.#hasStalled = false;
    this.#lastReading = time;
    this.outputClock.add(time, heard, rendered, renderedAt);
  }

  /**
   * Call often, and whenever a stream has changed. Returns false until both clocks are known.
   * @param {ServerClock} serverClock
   */
  schedule(serverClock) {
    if (!serverClock.isReady || !this.outputClock.isReady) return false;
    this.#observeOutput();
    const { earliestFrame } = this.#output;
    const target = (/** @type {number} */ frame) =>
      STREAM_RATE * this.#serverTime(serverClock, frame);
    for (const playout of this.#playouts) playout.update(earliestFrame, target);
    return true;
  }

  /**
   * The output frame that is heard at a server time in the near future.
   * @param {ServerClock} serverClock
   * @param {number} serverTime
   */
  outputFrame(serverClock, serverTime) {
    const { earliestFrame, sampleRate } = this.#output;
    const now = this.#serverTime(serverClock, earliestFrame);
    const second = this.#serverTime(serverClock, earliestFrame + sampleRate) - now;
    return earliestFrame + Math.round((sampleRate * (serverTime - now)) / second);
  }

  /**
   * Call this when the output has stopped or started, as earlier clock readings then no longer
   * hold.
   */
  outputChanged() {
    this.clockReader = new ClockReader(this.#output.context, this.#now);
    this.#resetOutputClock();
    this.#delays.outputStopped();
    this.#clearPlayouts();
  }

  #clearPlayouts() {
    for (const playout of this.#playouts) playout.clear();
  }

  #resetOutputClock() {
    this.outputClock = new OutputClock(this.#output.context.baseLatency);
  }

  #observeOutput() {
    const { model, addedLatency, awaitsLatency } = this.clockReader;
    const isAdded = model !== "output";
    const latency = isAdded ? addedLatency : this.outputClock.latency;
    this.#delays.observe(
      { name: this.outputName, latency, isAdded, isProvisional: awaitsLatency },
      this.#now(),
    );
    if (this.#delays.delay !== this.#appliedDelay) {
      for (const playout of this.#playouts) playout.realign();
    }
    this.#appliedDelay = this.#delays.delay;
  }

  /**
   * @param {ServerClock} serverClock
   * @param {number} frame
   */
  #serverTime(serverClock, frame) {
    return (
      serverClock.serverTime(this.outputClock.localTime(frame / this.#output.sampleRate)) +
      this.#delays.advance
    );
  }
}
