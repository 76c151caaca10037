import { OutputClock } from "./output-clock.js";
import { Playout } from "./playout.js";
import { Receiver } from "./receiver.js";
import { STREAM_RATE } from "./stream.js";

/** @import { Output } from "./playout.js" */
/** @import { resample } from "./resample.js" */
/** @import { ServerClock } from "./server-clock.js" */

/**
 * @typedef {Output & {
 *   earliestFrame: number,
 *   readClock(): { time: number, heard: number, rendered: number } | null,
 * }} ClockedOutput
 */

/** Plays what a receiver holds so that each frame is heard at its server time. */
export class Synchroniser {
  receiver = new Receiver();
  outputClock = new OutputClock();
  playout;
  #output;

  /**
   * @param {ClockedOutput} output
   * @param {typeof resample} [resampler]
   */
  constructor(output, resampler) {
    this.#output = output;
    this.playout = new Playout(this.receiver.stream, output, resampler);
  }

  /** Call about 100 times a second while the output runs. */
  readClock() {
    const reading = this.#output.readClock();
    if (reading) this.outputClock.add(reading.time, reading.heard, reading.rendered);
  }

  /**
   * Call often, and whenever the receiver has changed.
   * @param {ServerClock} serverClock
   */
  schedule(serverClock) {
    if (!serverClock.isReady || !this.outputClock.isReady) return;
    const { sampleRate, earliestFrame } = this.#output;
    this.playout.update(earliestFrame, (frame) => {
      return STREAM_RATE * serverClock.serverTime(this.outputClock.localTime(frame / sampleRate));
    });
  }

  /** The output stopped or started, so its clock has lost its place. */
  outputChanged() {
    this.outputClock = new OutputClock();
    this.playout.clear();
  }

  /** The server restarted, so the frames that are held belong to a clock that is gone. */
  serverChanged() {
    this.receiver.reset();
    this.playout.realign();
  }
}
