import { Synchroniser } from "../core/synchroniser.js";
import { Decoders } from "./decoders.js";
import { Speaker } from "./speaker.js";

/** @import { ServerClock } from "../core/server-clock.js" */
/** @import { Splice } from "../wire/messages.js" */

/** Single readings of the audio clock scatter, so it takes many. */
const TICK_MS = 10;
const TICKS_PER_SCHEDULE = 5;

/**
 * @typedef {object} PlayerDelegate
 * @property {() => ServerClock} serverClock
 * @property {() => void} onStateChange The browser allowed or stopped sound.
 * @property {() => void} onCodecsChange
 */

/** Turns a room's audio messages into sound. */
export class Player {
  speaker = new Speaker();
  sync = new Synchroniser(this.speaker);
  decoders;
  #ticks = 0;
  #timer = setInterval(() => this.#tick(), TICK_MS);
  #delegate;

  /** @param {PlayerDelegate} delegate */
  constructor(delegate) {
    this.#delegate = delegate;
    this.decoders = new Decoders({
      onDecoded: (message, audio) => {
        this.sync.receiver.accept(message, audio);
        this.#schedule();
      },
      onFailure: delegate.onCodecsChange,
    });
    this.speaker.context.onstatechange = () => {
      this.sync.outputChanged();
      delegate.onStateChange();
    };
  }

  get isSounding() {
    return this.speaker.isRunning && this.sync.playout.isSoundingAt(this.speaker.earliestFrame);
  }

  /** From now, how long until new audio could be heard, in seconds. */
  get responseTime() {
    const { earliestFrame, sampleRate, context } = this.speaker;
    return Math.max(
      earliestFrame / sampleRate - context.currentTime + this.sync.outputClock.latency,
      0,
    );
  }

  /** @param {Splice} splice */
  announce(splice) {
    this.sync.receiver.announce(splice);
    this.#schedule();
  }

  serverChanged() {
    this.decoders.reset();
    this.sync.serverChanged();
  }

  close() {
    clearInterval(this.#timer);
    this.decoders.reset();
    return this.speaker.context.close();
  }

  #tick() {
    if (!this.speaker.isRunning) return;
    this.sync.readClock();
    this.#ticks += 1;
    // A throttled tab ticks once a second, and cannot spare any of them.
    if (this.#ticks % TICKS_PER_SCHEDULE === 0 || globalThis.document?.hidden) this.#schedule();
  }

  #schedule() {
    if (this.speaker.isRunning) this.sync.schedule(this.#delegate.serverClock());
  }
}
