import { bufferLifetime } from "./lead.js";

// All times are in seconds.

const MIN_DELAY = 0.4;
const MAX_DELAY = 10;

/**
 * How long to wait before trying to connect again. While buffered audio lasts, a quick reconnect is
 * inaudible, so the delay starts to grow only after that.
 * @param {number} outage Since the connection was lost.
 * @param {number} lead The stream's.
 * @param {number} random From 0 to 1, so that a whole room does not come back at once.
 */
export function retryDelay(outage, lead, random) {
  const silentFor = Math.max(outage - bufferLifetime(lead), 0);
  const delay = Math.min(MIN_DELAY + silentFor / 4, MAX_DELAY);
  return delay * (0.5 + random / 2);
}
