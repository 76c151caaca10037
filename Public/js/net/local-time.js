/** Seconds on this page's monotonic clock. The wall clock is never used. */
export function localTime() {
  return performance.now() / 1000;
}

/** @param {number} seconds */
export function sleep(seconds) {
  return new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
}
