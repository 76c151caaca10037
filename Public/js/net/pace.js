/**
 * Sends the first value at once, and after that only the newest, one at a time and spaced out.
 * @template T
 */
export class Pace {
  /** @type {{ value: T } | null} */
  #waiting = null;
  #isRunning = false;
  #milliseconds;
  #send;

  /**
   * @param {number} milliseconds
   * @param {(value: T) => unknown} send It may return a promise, which must not reject.
   */
  constructor(milliseconds, send) {
    this.#milliseconds = milliseconds;
    this.#send = send;
  }

  /** A value is waiting, or has only just been sent. */
  get isBusy() {
    return this.#isRunning;
  }

  /** @param {T} value */
  async offer(value) {
    this.#waiting = { value };
    if (this.#isRunning) return;
    this.#isRunning = true;
    while (this.#waiting) {
      const next = this.#waiting.value;
      this.#waiting = null;
      await Promise.all([
        this.#send(next),
        new Promise((done) => setTimeout(done, this.#milliseconds)),
      ]);
    }
    this.#isRunning = false;
  }

  cancel() {
    this.#waiting = null;
  }
}
