import { OutputClock } from "./output-clock.js";
import { Playout } from "./playout.js";
import { Receiver } from "./receiver.js";
import { STREAM_RATE } from "./stream.js";

/** @import { Output } from "./playout.js" */
/** @import { resample } from "./resample.js" */
/** @import { ServerClock } from "./server-clock.js" */

/** After this many seconds without a reading, one this far off the line starts a new line. */
const SLEEP = 2;
const LOST_AFTER_SLEEP = 0.04;

/**
 * @typedef {Output & {
 *   earliestFrame: number,
 *   burst: number,
 *   readClock(): { time: number, heard: number, rendered: number, renderedAt?: number } | null,
 * }} ClockedOutput
 */

/** Plays what a receiver holds so that each frame is heard at its server time. */
export class Synchroniser {
  receiver = new Receiver();
  outputClock;
  playout;
  #delay = 0;
  #lastReading = Infinity;
  #output;

  /**
   * @param {ClockedOutput} output
   * @param {typeof resample} [resampler]
   */
  constructor(output, resampler) {
    this.#output = output;
    this.outputClock = new OutputClock(output.burst);
    this.playout = new Playout(this.receiver.stream, output, resampler);
  }

  /** Seconds by which this device is heard later than it knows, and so plays early. */
  get delay() {
    return this.#delay;
  }

  /** @param {number} delay */
  setDelay(delay) {
    this.#delay = delay;
    this.playout.realign();
  }

  /** Call about 100 times a second while the output runs. */
  readClock() {
    const reading = this.#output.readClock();
    if (!reading) return;
    const { time, heard, rendered, renderedAt } = reading;
    // When a page is frozen or a device sleeps, the output may stop without saying so.
    const isLost = Math.abs(this.outputClock.localTime(heard) - time) > LOST_AFTER_SLEEP;
    if (time - this.#lastReading > SLEEP && isLost) this.outputChanged();
    this.#lastReading = time;
    this.outputClock.add(time, heard, rendered, renderedAt);
  }

  /**
   * Call often, and whenever the receiver has changed. Returns false until both clocks are known.
   * @param {ServerClock} serverClock
   */
  schedule(serverClock) {
    if (!serverClock.isReady || !this.outputClock.isReady) return false;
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
    this.outputClock = new OutputClock(this.#output.burst);
    this.playout.clear();
  }

  /** The server restarted, so the frames that are held belong to a clock that is gone. */
  serverChanged() {
    this.receiver.reset();
    this.playout.realign();
  }

  /**
   * @param {ServerClock} serverClock
   * @param {number} frame
   */
  #serverTime(serverClock, frame) {
    return (
      serverClock.serverTime(this.outputClock.localTime(frame / this.#output.sampleRate)) +
      this.#delay
    );
  }
}
