/** Errors up to this many seconds are resampled away: it takes 5 s to halve the largest. */
const LARGEST_SLEWED = 0.02;
/**
 * While the clocks' estimates are new they move faster than resampling can follow. For so many
 * seconds, so large an error may jump after so long.
 */
const SETTLING = { seconds: 13, error: 0.003, patience: 0.5 };
/** How long a larger error must hold still before a jump: normally, and soon after another. */
const PATIENCE = 1;
const WARY_PATIENCE = 4;
const WARY_SECONDS = 30;
/** A jump that undoes the last shows a flutter. For a while, errors of its size must then wait. */
const FLUTTER = { patience: 30, seconds: 120, size: 1.5 };
/** Holding still allows for noise, for the resampling meanwhile, and for a smaller flutter on top. */
const WOBBLE = 0.005;
const WOBBLE_PER_SECOND = 0.0025;
const WOBBLE_SHARE = 0.4;

/** Decides when an error is worth a jump, so that a latency that flutters is not chased. */
export class JumpGuard {
  /** @type {{ error: number, since: number, patience: number } | null} */
  #suspect = null;
  #waryUntil = -Infinity;
  /** @type {number | null} */
  #started = null;
  #lastSmall = 0;
  #lastJump = { time: -Infinity, error: 0 };
  #flutter = { until: -Infinity, size: 0 };

  /**
   * @param {number} error In seconds.
   * @param {number} time In seconds.
   */
  shouldJump(error, time) {
    this.#started ??= time;
    if (time - this.#started < SETTLING.seconds) {
      const isDue = Math.abs(error) > SETTLING.error && time - this.#lastSmall >= SETTLING.patience;
      if (isDue || Math.abs(error) <= SETTLING.error) this.#lastSmall = time;
      return isDue;
    }
    if (Math.abs(error) <= LARGEST_SLEWED) {
      if (this.#suspect) this.#waryUntil = time + WARY_SECONDS;
      this.#suspect = null;
      return false;
    }
    const patience = this.#suspect?.patience ?? (time < this.#waryUntil ? WARY_PATIENCE : PATIENCE);
    this.#suspect ??= { error, since: time, patience };
    const held = time - this.#suspect.since;
    const wobble = Math.max(WOBBLE + WOBBLE_PER_SECOND * held, WOBBLE_SHARE * Math.abs(error));
    if (Math.abs(error - this.#suspect.error) > wobble) {
      this.#suspect = { error, since: time, patience };
      return false;
    }
    const isFlutter =
      time < this.#flutter.until && Math.abs(error) < FLUTTER.size * this.#flutter.size;
    if (isFlutter) this.#flutter.until = time + FLUTTER.seconds;
    if (held < (isFlutter ? FLUTTER.patience : patience)) return false;
    const last = this.#lastJump;
    if (time - last.time < WARY_SECONDS && Math.abs(error + last.error) < Math.abs(error) / 2)
      this.#flutter = { until: time + FLUTTER.seconds, size: Math.abs(error) };
    this.#lastJump = { time, error };
    return true;
  }
}
