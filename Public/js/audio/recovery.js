import { localTime, pause } from "../net/local-time.js";
import { PhoneSession } from "./phone-session.js";

/** Seconds that a running clock may stand still. A Bluetooth output can take a second to start. */
const MAX_STALL = 1.5;
/** After this many restarts in so many seconds, the sound waits for a tap. */
const RESTARTS = { count: 2, seconds: 15 };

/** Starts and stops an audio context, and brings it back when the system has stopped it. */
export class Recovery {
  /** The user turned the sound off, so it stays off. */
  isSilencedByUser = false;
  /** It has played, and then something other than the user stopped it. */
  isInterrupted = false;
  #hasRun = false;
  #isRestarting = false;
  /** @type {number[]} */
  #restarts = [];
  #phone = new PhoneSession({
    // Android leaves Web Audio playing, over the call or the other app.
    onInterrupted: () => this.#context.suspend().catch(() => {}),
    onInterruptionEnded: () => this.recover(),
  });
  #context;

  /** @param {AudioContext} context */
  constructor(context) {
    this.#context = context;
  }

  /** Call it from a tap. */
  start() {
    this.isSilencedByUser = false;
    this.#restarts = [];
    this.#phone.setActive(true);
    return this.#context.resume();
  }

  stop() {
    this.isSilencedByUser = true;
    this.isInterrupted = false;
    return this.#context.suspend();
  }

  /** After a call or another app has taken the output. It may still need a tap. */
  recover() {
    if (this.#context.state !== "running" && !this.isSilencedByUser)
      this.#context.resume().catch(() => {});
  }

  /** Call it when the context's state has changed. */
  stateChanged() {
    const isRunning = this.#context.state === "running";
    this.#hasRun ||= isRunning;
    this.isInterrupted = this.#hasRun && !isRunning && !this.isSilencedByUser;
    this.#phone.setActive(isRunning);
  }

  /**
   * iOS can say "running" while its clock stands still (WebKit bug 263627). Suspending and resuming
   * cures that.
   * @param {number} stillFor Seconds for which the clock has stood still.
   */
  async checkClock(stillFor) {
    if (stillFor < MAX_STALL || this.#isRestarting) return;
    const now = localTime();
    this.#restarts = [...this.#restarts.filter((time) => now - time < RESTARTS.seconds), now];
    this.#isRestarting = true;
    // A context in this state may never answer.
    await Promise.race([this.#context.suspend().catch(() => {}), pause(MAX_STALL)]);
    this.#isRestarting = false;
    if (this.#restarts.length <= RESTARTS.count) this.recover();
  }
}
