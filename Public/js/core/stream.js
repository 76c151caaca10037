/** Frames a second in a room's stream. Frame `n` is heard at server time `n / STREAM_RATE`. */
export const STREAM_RATE = 48_000;
export const PACKET_FRAMES = 960;
/** Every start, stop and join is a ramp of 10 ms. */
export const FADE_FRAMES = 480;

/** @typedef {[Float32Array<ArrayBuffer>, Float32Array<ArrayBuffer>]} Stereo */

/**
 * @param {number} frames
 * @returns {Stereo}
 */
export function silence(frames) {
  return [new Float32Array(frames), new Float32Array(frames)];
}

/**
 * A gain that rises smoothly from 0 to 1. The ramp and its mirror image sum to 1, so a crossfade
 * between two copies of one sound changes nothing.
 * @param {number} index Frames into the ramp.
 */
export function fadeIn(index) {
  return index >= FADE_FRAMES ? 1 : Math.sin((Math.PI / 2) * ((index + 0.5) / FADE_FRAMES)) ** 2;
}

/** @param {number} serverTime */
export function frameAt(serverTime) {
  return Math.round(serverTime * STREAM_RATE);
}
