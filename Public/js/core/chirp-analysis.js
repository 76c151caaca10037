import { fft } from "./fourier.js";
import { toneSamples } from "./tone.js";

/** @import { Sweep } from "./tone.js" */

/**
 * A chirp's arrival is a sharp peak in the correlation, with `ratio` times the mean power of the
 * `before` seconds that precede it. Noise, talk and other devices' chirps are smeared out, and do
 * not reach a ratio of 20. The last `gap` seconds are left out of the mean, as they are the peak's
 * flank.
 */
const ONSET = { ratio: 36, before: 0.012, gap: 0.0015 };
/**
 * An echo can be louder than the direct sound. So the arrival is the first onset that comes at most
 * `seconds` before the strongest, and has at least `share` of its power.
 */
const DIRECT_SOUND = { share: 0.02, seconds: 0.06 };
/** Below this share of the strongest peak's power there are only rounding errors. */
const DYNAMIC_RANGE = 1e-7;
/** The noise is evened out in bands of this many hertz, so that voices and hum count for little. */
const BAND = 100;

/** Finds one kind of chirp in recordings, by a matched filter. */
export class ChirpDetector {
  #sampleRate;
  #size;
  #length;
  #spectrum;

  /**
   * @param {Sweep} sweep
   * @param {number} sampleRate
   * @param {number} maxFrames The length of the longest recording.
   */
  constructor(sweep, sampleRate, maxFrames) {
    const samples = toneSamples(sweep, sampleRate);
    this.#sampleRate = sampleRate;
    this.#size = 2 ** Math.ceil(Math.log2(maxFrames));
    this.#length = samples.length;
    this.#spectrum = spectrumOf(samples, this.#size);
  }

  /**
   * The frame at which the chirp's direct sound starts, or null if it does not stand out.
   * @param {Float32Array} recording
   */
  find(recording) {
    const power = this.#correlate(recording);
    const onsets = this.#onsets(power);
    if (onsets.length === 0) return null;
    const strongest = onsets.reduce((best, frame) => (power[frame] > power[best] ? frame : best));
    const earliest = strongest - DIRECT_SOUND.seconds * this.#sampleRate;
    const weakest = DIRECT_SOUND.share * power[strongest];
    return onsets.find((frame) => frame >= earliest && power[frame] >= weakest) ?? strongest;
  }

  /**
   * For each frame, how strongly the chirp starts there, whatever its phase.
   * @param {Float32Array} recording
   */
  #correlate(recording) {
    const heard = spectrumOf(recording, this.#size);
    const chirp = this.#spectrum;
    const real = new Float64Array(this.#size);
    const imaginary = new Float64Array(this.#size);
    const bandBins = Math.ceil((BAND * this.#size) / this.#sampleRate);
    // Leaving the negative frequencies out gives the correlation's envelope.
    for (let first = 0; first + bandBins <= this.#size / 2; first += bandBins) {
      let energy = Number.MIN_VALUE;
      for (let bin = first; bin < first + bandBins; bin++)
        energy += heard.real[bin] ** 2 + heard.imaginary[bin] ** 2;
      const gain = 1 / Math.sqrt(energy);
      for (let bin = first; bin < first + bandBins; bin++) {
        real[bin] =
          gain * (heard.real[bin] * chirp.real[bin] + heard.imaginary[bin] * chirp.imaginary[bin]);
        imaginary[bin] =
          gain * (heard.imaginary[bin] * chirp.real[bin] - heard.real[bin] * chirp.imaginary[bin]);
      }
    }
    fft(imaginary, real);
    const starts = real.subarray(0, Math.max(recording.length - this.#length, 0));
    return starts.map((value, frame) => value ** 2 + imaginary[frame] ** 2);
  }

  /**
   * The frames of all sharp peaks, in order.
   * @param {Float64Array} power
   */
  #onsets(power) {
    const before = Math.round(ONSET.before * this.#sampleRate);
    const gap = Math.round(ONSET.gap * this.#sampleRate);
    const floor = DYNAMIC_RANGE * power.reduce((max, value) => Math.max(max, value), 0);
    const totals = new Float64Array(power.length + 1);
    for (let frame = 0; frame < power.length; frame++)
      totals[frame + 1] = totals[frame] + power[frame];
    const onsets = [];
    for (let frame = before; frame < power.length - 1; frame++) {
      const isPeak = power[frame] > power[frame - 1] && power[frame] >= power[frame + 1];
      const background = (totals[frame - gap] - totals[frame - before]) / (before - gap);
      if (isPeak && power[frame] > ONSET.ratio * (background + floor)) onsets.push(frame);
    }
    return onsets;
  }
}

/**
 * @param {Float32Array} samples
 * @param {number} size
 */
function spectrumOf(samples, size) {
  const real = new Float64Array(size);
  const imaginary = new Float64Array(size);
  real.set(samples);
  fft(real, imaginary);
  return { real, imaginary };
}
