import { fft } from "./fourier.js";
import { clamp } from "./statistics.js";
import { STREAM_RATE } from "./stream.js";

export const SPECTRUM_FRAMES = 2048;
const MIN_HERTZ = 45;
const MAX_HERTZ = 16_000;
const RANGE_DECIBELS = 60;
const WINDOW = Float64Array.from(
  { length: SPECTRUM_FRAMES },
  (_, index) => Math.sin((Math.PI * index) / SPECTRUM_FRAMES) ** 2,
);

/**
 * Levels from 0 to 1, in bands of equal musical width.
 * @param {import("./stream.js").Stereo} audio `SPECTRUM_FRAMES` long.
 * @param {number} bands
 */
export function spectrumOf([left, right], bands) {
  const real = WINDOW.map((gain, index) => (gain * (left[index] + right[index])) / 2);
  const imaginary = new Float64Array(SPECTRUM_FRAMES);
  fft(real, imaginary);
  const edge = (/** @type {number} */ band) =>
    Math.round(
      (MIN_HERTZ * (MAX_HERTZ / MIN_HERTZ) ** (band / bands) * SPECTRUM_FRAMES) / STREAM_RATE,
    );
  return Array.from({ length: bands }, (_, band) => {
    let power = 0;
    for (let bin = edge(band); bin < Math.max(edge(band + 1), edge(band) + 1); bin++)
      power += real[bin] ** 2 + imaginary[bin] ** 2;
    return clamp(1 + (10 * Math.log10(power / (SPECTRUM_FRAMES / 4) ** 2)) / RANGE_DECIBELS, 0, 1);
  });
}
