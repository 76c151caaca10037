// A stream's lead is how far ahead of the ear the server sends its audio. The server tops each
// listener up to the lead every 2 s. These thresholds follow from that, and all are in seconds.
import { clamp } from "./statistics.js";

/** @import { State, StreamStatus } from "../wire/messages.js" */

const TOP_UP_INTERVAL = 2;
/** How late a healthy link may deliver a top-up. */
const MAX_DELIVERY_DELAY = 0.4;
/** A safety margin, as a device may play later than the server's time. */
const LIFETIME_MARGIN = 0.8;
/** The lower limit keeps a deliberate reconnect, as for a change of codec, from being announced. */
const OUTAGE_GRACE = { min: 1, max: 3.5 };

/** @type {StreamStatus} */
export const INITIAL_STREAM = { lead: 8.2, behind: false };

/**
 * The stream as a state describes it, or `INITIAL_STREAM` until one does.
 * @param {State | null} state
 */
export function streamOf(state) {
  return state?.stream ?? INITIAL_STREAM;
}

/**
 * A healthy link has at least this much audio buffered after each message. The allowances would use
 * up the whole of a short lead, so half of the lead is always required.
 * @param {number} lead
 */
export function healthyBuffer(lead) {
  return Math.max(lead - TOP_UP_INTERVAL - MAX_DELIVERY_DELAY, lead / 2);
}

/**
 * This long after the last message, all buffered audio has been played.
 * @param {number} lead
 */
export function bufferLifetime(lead) {
  return lead + LIFETIME_MARGIN;
}

/**
 * With no message for this long, the audio is over. Live sound that has been wound back is topped up
 * as a file is, however short its lead.
 * @param {number} lead
 */
export function maxAudioInterval(lead) {
  return bufferLifetime(Math.max(lead, TOP_UP_INTERVAL));
}

/**
 * The page does not mention an outage shorter than this, because the buffer hides it.
 * @param {number} lead
 */
export function outageGrace(lead) {
  return clamp(lead - TOP_UP_INTERVAL, OUTAGE_GRACE.min, OUTAGE_GRACE.max);
}
