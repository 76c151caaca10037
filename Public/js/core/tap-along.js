import { median } from "./statistics.js";

/** An easy beat, in seconds. A tap counts as late by up to three quarters of it. */
export const TAP_PERIOD = 0.8;
/** It takes a few taps to find the beat. */
const WARM_UP_TAPS = 4;
export const TAPS_NEEDED = WARM_UP_TAPS + 12;
/** Half of a steady person's taps fall within this many seconds of their middle one. */
const MAX_SCATTER = 0.04;

/**
 * How many seconds after the clicks someone tapped, or null if they did not keep the beat.
 * @param {number[]} taps Seconds since the first click was due.
 */
export function tapLag(taps) {
  const lags = taps
    .slice(WARM_UP_TAPS)
    .map((tap) => tap - TAP_PERIOD * Math.floor(tap / TAP_PERIOD + 0.25));
  const lag = median(lags);
  return median(lags.map((each) => Math.abs(each - lag))) <= MAX_SCATTER ? lag : null;
}
