import { ClockReader } from "./clock-reader.js";
import { OutputClock } from "./output-clock.js";
import { Playout } from "./playout.js";
import { Receiver } from "./receiver.js";
import { STREAM_RATE } from "./stream.js";

/** @import { AudioClock } from "./clock-reader.js" */
/** @import { OutputDelays } from "./output-delays.js" */
/** @import { Output } from "./playout.js" */
/** @import { resample } from "./resample.js" */
/** @import { ServerClock } from "./server-clock.js" */

/** After this many seconds without a reading, one this far off the line starts a new line. */
const SLEEP_GAP = 2;
const MAX_ERROR_AFTER_SLEEP = 0.04;

/** @typedef {Output & { earliestFrame: number, context: AudioClock }} ClockedOutput */

/** Plays what a receiver holds so that each frame is heard at its server time. */
export class Synchroniser {
  receiver = new Receiver();
  clockReader;
  outputClock;
  playout;
  /**
   * The system's name for the output, if the browser gives it.
   * @type {string | null}
   */
  outputName = null;
  #lastReading = Infinity;
  #hasStalled = false;
  #appliedDelay = 0;
  #output;
  #delays;
  #now;

  /**
   * @param {ClockedOutput} output
   * @param {OutputDelays} delays
   * @param {() => number} now Local time.
   * @param {typeof resample} [resampler]
   */
  constructor(output, delays, now, resampler) {
    this.#output = output;
    this.#delays = delays;
    this.#now = now;
    this.clockReader = new ClockReader(output.context, now);
    this.outputClock = new OutputClock(output.context.baseLatency);
    this.playout = new Playout(this.receiver.stream, output, resampler);
  }

  /** Seconds from rendering to the ear, with the device's delay. */
  get latency() {
    return this.outputClock.latency + this.#delays.advance;
  }

  /** Call about 100 times a second while the output runs. */
  readClock() {
    const { model } = this.clockReader;
    const reading = this.clockReader.read();
    this.#hasStalled ||= this.clockReader.isStalled;
    if (!reading) return;
    const { time, heard, rendered, renderedAt } = reading;
    // When a page is frozen or a device sleeps, the output may stop without saying so.
    const isLost = Math.abs(this.outputClock.localTime(heard) - time) > MAX_ERROR_AFTER_SLEEP;
    const hasStopped = this.#hasStalled || (time - this.#lastReading > SLEEP_GAP && isLost);
    if (hasStopped) this.playout.clear();
    if (hasStopped || model !== this.clockReader.model) this.#resetOutputClock();
    this.#hasStalled = false;
    this.#lastReading = time;
    this.outputClock.add(time, heard, rendered, renderedAt);
  }

  /**
   * Call often, and whenever the receiver has changed. Returns false until both clocks are known.
   * @param {ServerClock} serverClock
   */
  schedule(serverClock) {
    if (!serverClock.isReady || !this.outputClock.isReady) return false;
    this.#observeOutput();
    this.playout.update(
      this.#output.earliestFrame,
      (frame) => STREAM_RATE * this.#serverTime(serverClock, frame),
    );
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

  /** The output stopped or started, so its clock has lost its place. */
  outputChanged() {
    this.clockReader = new ClockReader(this.#output.context, this.#now);
    this.#resetOutputClock();
    this.#delays.outputStopped();
    this.playout.clear();
  }

  /** The server restarted, so the frames that are held belong to a clock that is gone. */
  serverChanged() {
    this.receiver.reset();
    this.playout.realign();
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
    if (this.#delays.delay !== this.#appliedDelay) this.playout.realign();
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
