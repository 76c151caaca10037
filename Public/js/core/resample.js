import { silence } from "./stream.js";

/** @import { Stereo } from "./stream.js" */

/** A Kaiser-windowed sinc of this size is flat to 19 kHz. */
const TAPS = 24;
const KAISER_BETA = 7;
const PHASES = 128;
/** How far either side of a position the filter looks, in frames. */
export const FILTER_REACH = TAPS / 2;

const FILTERS = Float32Array.from({ length: (PHASES + 1) * TAPS }, (_, index) => {
  const distance = (index % TAPS) - (FILTER_REACH - 1) - Math.floor(index / TAPS) / PHASES;
  const sinc = distance === 0 ? 1 : Math.sin(Math.PI * distance) / (Math.PI * distance);
  const window = bessel(KAISER_BETA * Math.sqrt(1 - (distance / FILTER_REACH) ** 2));
  return (sinc * window) / bessel(KAISER_BETA);
});

/**
 * The modified Bessel function of order 0.
 * @param {number} x
 */
function bessel(x) {
  let sum = 1;
  let term = 1;
  for (let k = 1; k < 24; k++) {
    term *= (x / (2 * k)) ** 2;
    sum += term;
  }
  return sum;
}

/**
 * Reads `count` frames from `source`, starting between two of its frames and stepping evenly.
 * No state is kept, so a call that starts where another ended joins it exactly.
 * @param {{ read(from: number, count: number): Stereo }} source
 * @param {number} position
 * @param {number} step
 * @param {number} count
 */
export function resample(source, position, step, count) {
  const whole = Math.floor(position);
  const [left, right] = source.read(whole - (FILTER_REACH - 1), Math.ceil(step * count) + TAPS + 1);
  const output = silence(count);
  for (let frame = 0; frame < count; frame++) {
    const place = position - whole + frame * step;
    const first = Math.floor(place);
    const phase = (place - first) * PHASES;
    const row = Math.floor(phase) * TAPS;
    const blend = phase - Math.floor(phase);
    let leftSum = 0;
    let rightSum = 0;
    for (let tap = 0; tap < TAPS; tap++) {
      const near = FILTERS[row + tap];
      const weight = near + blend * (FILTERS[row + TAPS + tap] - near);
      leftSum += weight * left[first + tap];
      rightSum += weight * right[first + tap];
    }
    output[0][frame] = leftSum;
    output[1][frame] = rightSum;
  }
  return output;
}
