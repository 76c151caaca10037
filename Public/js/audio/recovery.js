import { localTime, sleep } from "../net/local-time.js";
import { PhoneSession } from "./phone-session.js";

/** Seconds that a running clock may stand still. A Bluetooth output can take a second to start. */
const MAX_STALL = 1.5;
/** After `count` restarts within `seconds`, the sound waits for a tap. */
const RESTARTS = { count: 2, seconds: 15 };

/** Starts and stops an audio context, and brings it back when the system has stopped it. */
export class Recovery {
  /** The user turned the sound off, so it stays off. */
  isSilencedByUser = false;
  /** The context has played, and then something other than the user stopped it. */
  isInterrupted = false;
  /** The context's clock stands still, and restarting the context has not helped. */
  isStuck = false;
  #hasRun = false;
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

  /** Call this from a tap. */
  start() {
    this.isSilencedByUser = false;
    if (this.isStuck) this.#context.suspend().catch(() => {});
    this.isStuck = false;
    this.#restarts = [];
    this.#phone.setActive(true);
    return this.#context.resume();
  }

  stop() {
    this.isSilencedByUser = true;
    this.isInterrupted = false;
    return this.#context.suspend();
  }

  /** Resumes after a call or another app has taken the output. The browser may still want a tap. */
  recover() {
    if (this.#context.state !== "running" && !this.isSilencedByUser)
      this.#context.resume().catch(() => {});
  }

  /** Call this when the context's state has changed. */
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
    if (stillFor === 0) this.isStuck = false;
    const now = localTime();
    const isWaiting = this.isStuck || now - (this.#restarts.at(-1) ?? -Infinity) < 2 * MAX_STALL;
    if (stillFor < MAX_STALL || isWaiting) return;
    this.#restarts = [...this.#restarts.filter((time) => now - time < RESTARTS.seconds), now];
    this.isStuck = this.#restarts.length > RESTARTS.count;
    // A context in this state may never finish suspending, so the wait has a limit.
    await Promise.race([this.#context.suspend().catch(() => {}), sleep(MAX_STALL)]);
    if (!this.isStuck && !this.isSilencedByUser) this.#context.resume().catch(() => {});
  }
}
