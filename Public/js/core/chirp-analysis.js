import { transform } from "./fourier.js";
import { mean, median } from "./statistics.js";
import { toneSamples } from "./tone.js";

/** @import { Signal, Tone } from "../wire/messages.js" */

const SILENCE = 1e-4;
/** A chirp's peak must stand this many times above its surroundings. Noise alone reaches 4. */
const LEAST_CLARITY = 8;
/** A wall's echo can be the louder, so an earlier peak this strong and this near counts instead. */
const DIRECT_SOUND = { strength: 0.5, seconds: 0.03 };
/** This many repeats must agree to within this many seconds. */
const AGREEMENT = { repeats: 3, seconds: 0.001 };

/** @typedef {{ lag: number } | { problem: "silent" | "reference" | "target" | "unsteady" }} Measurement */

/**
 * How many seconds later the target's chirps came than the reference's. Both are in one recording,
 * so the microphone's own latency cancels.
 * @param {Float32Array} recording
 * @param {number} sampleRate
 * @param {Pick<Signal, "tones" | "period" | "count">} signal The reference's tone comes first.
 * @returns {Measurement}
 */
export function measureChirps(recording, sampleRate, { tones, period, count }) {
  if (!recording.some((sample) => Math.abs(sample) > SILENCE)) return { problem: "silent" };
  const [reference, target] = tones.map((tone) => likeness(recording, tone, sampleRate));
  const reach = Math.round((period * sampleRate) / 2);

  const starts = [];
  const unclaimed = reference.slice();
  for (let repeat = 0; repeat < count; repeat++) {
    const peak = strongest(unclaimed, 0, unclaimed.length);
    unclaimed.fill(0, Math.max(peak - reach, 0), peak + reach + 1);
    const start = arrival(reference, peak, reach, sampleRate);
    if (start !== null) starts.push(start);
  }
  if (new Set(starts).size < AGREEMENT.repeats) return { problem: "reference" };

  const lags = [...new Set(starts)].flatMap((start) => {
    const other = arrival(target, start, reach, sampleRate);
    return other === null ? [] : [(other - start) / sampleRate];
  });
  if (lags.length < AGREEMENT.repeats) return { problem: "target" };
  const agreeing = lags.filter((lag) => Math.abs(lag - median(lags)) <= AGREEMENT.seconds);
  return agreeing.length < AGREEMENT.repeats ? { problem: "unsteady" } : { lag: mean(agreeing) };
}

/**
 * For each frame, how strongly the tone starts there, whatever its phase.
 * @param {Float32Array} recording
 * @param {Tone} tone
 * @param {number} sampleRate
 */
function likeness(recording, tone, sampleRate) {
  const size = 2 ** Math.ceil(Math.log2(recording.length + tone.length * sampleRate));
  const parts = [
    recording,
    [],
    toneSamples(tone, sampleRate, Math.PI / 2),
    toneSamples(tone, sampleRate),
  ];
  const [real, imaginary, toneReal, toneImaginary] = parts.map((samples) => {
    const padded = new Float64Array(size);
    padded.set(samples);
    return padded;
  });
  transform(real, imaginary);
  transform(toneReal, toneImaginary);
  for (let index = 0; index < size; index++) {
    const product = real[index] * toneReal[index] + imaginary[index] * toneImaginary[index];
    imaginary[index] = imaginary[index] * toneReal[index] - real[index] * toneImaginary[index];
    real[index] = product;
  }
  transform(imaginary, real);
  return recording.map((_, frame) => Math.hypot(real[frame], imaginary[frame]) / size);
}

/**
 * The frame near `centre` at which the direct sound arrives, or null if nothing stands out.
 * @param {Float32Array} strength
 * @param {number} centre
 * @param {number} reach
 * @param {number} sampleRate
 */
function arrival(strength, centre, reach, sampleRate) {
  const [from, to] = [Math.max(centre - reach, 0), Math.min(centre + reach, strength.length)];
  const peak = strongest(strength, from, to);
  // Only the near surroundings: a burst of noise in a quiet room must not pass for a chirp.
  const near = strength.subarray(Math.max(peak - (reach >> 3), 0), peak + (reach >> 3));
  const surroundings = Math.sqrt(
    near.reduce((total, value) => total + value ** 2, 0) / near.length,
  );
  if (!(strength[peak] > LEAST_CLARITY * surroundings)) return null;
  let first = Math.max(peak - Math.round(DIRECT_SOUND.seconds * sampleRate), 0);
  while (strength[first] < DIRECT_SOUND.strength * strength[peak]) first++;
  while (strength[first + 1] > strength[first]) first++;
  return first;
}

/**
 * @param {Float32Array} values
 * @param {number} from
 * @param {number} to
 */
function strongest(values, from, to) {
  let best = from;
  for (let index = from; index < to; index++) if (values[index] > values[best]) best = index;
  return best;
}
