/** Errors up to this many seconds are resampled away. Halving the largest takes 5 s. */
const MAX_SLEWED_ERROR = 0.02;
/**
 * While the clocks' estimates are new, they move faster than resampling can follow. So for the
 * first `seconds`, an error above `error` causes a jump once it has lasted `holdTime`.
 */
const SETTLING = { seconds: 13, error: 0.003, holdTime: 0.2 };
/** How long a larger error must hold steady before a jump. */
const HOLD_TIME = 1;
/** The hold time within `CAUTION_SECONDS` of another large error. */
const CAUTIOUS_HOLD_TIME = 4;
const CAUTION_SECONDS = 30;
/**
 * A jump that undoes the last one shows that the latency flutters. For the next `seconds`, an error
 * of up to `size` times that jump must last `holdTime`.
 */
const FLUTTER = { holdTime: 30, seconds: 120, size: 1.5 };
/**
 * How far a steady error may move: by noise, by the resampling meanwhile, and by a smaller flutter.
 */
const TOLERANCE = 0.005;
const TOLERANCE_PER_SECOND = 0.0025;
const TOLERANCE_SHARE = 0.4;

/** Decides when an error is worth a jump, so that a latency that flutters is not chased. */
export class JumpGuard {
  /** @type {{ error: number, since: number, holdTime: number } | null} */
  #candidate = null;
  #cautiousUntil = -Infinity;
  /** @type {number | null} */
  #started = null;
  #lastSmallErrorAt = 0;
  #lastJump = { time: -Infinity, error: 0 };
  #flutter = { until: -Infinity, size: 0 };

  /**
   * @param {number} error In seconds.
   * @param {number} time In seconds.
   */
  shouldJump(error, time) {
    this.#started ??= time;
    if (time - this.#started < SETTLING.seconds) {
      const isDue =
        Math.abs(error) > SETTLING.error && time - this.#lastSmallErrorAt >= SETTLING.holdTime;
      if (isDue || Math.abs(error) <= SETTLING.error) this.#lastSmallErrorAt = time;
      return isDue;
    }
    if (Math.abs(error) <= MAX_SLEWED_ERROR) {
      if (this.#candidate) this.#cautiousUntil = time + CAUTION_SECONDS;
      this.#candidate = null;
      return false;
    }
    const holdTime =
      this.#candidate?.holdTime ?? (time < this.#cautiousUntil ? CAUTIOUS_HOLD_TIME : HOLD_TIME);
    this.#candidate ??= { error, since: time, holdTime };
    const held = time - this.#candidate.since;
    const tolerance = Math.max(
      TOLERANCE + TOLERANCE_PER_SECOND * held,
      TOLERANCE_SHARE * Math.abs(error),
    );
    if (Math.abs(error - this.#candidate.error) > tolerance) {
      this.#candidate = { error, since: time, holdTime };
      return false;
    }
    const isFlutter =
      time < this.#flutter.until && Math.abs(error) < FLUTTER.size * this.#flutter.size;
    if (isFlutter) this.#flutter.until = time + FLUTTER.seconds;
    if (held < (isFlutter ? FLUTTER.holdTime : holdTime)) return false;
    const last = this.#lastJump;
    if (time - last.time < CAUTION_SECONDS && Math.abs(error + last.error) < Math.abs(error) / 2)
      this.#flutter = { until: time + FLUTTER.seconds, size: Math.abs(error) };
    this.#lastJump = { time, error };
    return true;
  }
}
