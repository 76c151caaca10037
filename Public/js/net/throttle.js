/**
 * Sends the first value at once, and after that only the newest, one at a time and spaced out.
 * @template T
 */
export class Throttle {
  /** @type {{ value: T } | null} */
  #pending = null;
  #isRunning = false;
  #milliseconds;
  #send;

  /**
   * @param {number} milliseconds
   * @param {(value: T) => unknown} send May return a promise, which must not reject.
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
  async push(value) {
    this.#pending = { value };
    if (this.#isRunning) return;
    this.#isRunning = true;
    while (this.#pending) {
      const next = this.#pending.value;
      this.#pending = null;
      await Promise.all([
        this.#send(next),
        new Promise((done) => setTimeout(done, this.#milliseconds)),
      ]);
    }
    this.#isRunning = false;
  }

  cancel() {
    this.#pending = null;
  }
}
