/** Seconds on this page's monotonic clock. The wall clock is never used. */
export function localTime() {
  return performance.now() / 1000;
}
