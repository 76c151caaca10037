/** While the audio that was sent ahead lasts, a quick reconnect is inaudible. In seconds. */
const EAGER_SECONDS = 8;
const EAGER_DELAY = 0.4;
const MAX_DELAY = 10;

/**
 * Seconds to wait before trying to connect again.
 * @param {number} outage Seconds since the connection was lost.
 * @param {number} random From 0 to 1, so that a whole room does not come back at once.
 */
export function retryDelay(outage, random) {
  const delay = Math.min(EAGER_DELAY + Math.max(outage - EAGER_SECONDS, 0) / 4, MAX_DELAY);
  return delay * (0.5 + random / 2);
}
