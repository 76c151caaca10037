/** @typedef {{ from: number, to: number, length: number }} Sweep In hertz and seconds. */

/**
 * A sweep between two pitches under a Hann window, peaking at 1.
 * @param {Sweep} sweep
 * @param {number} sampleRate
 */
export function toneSamples({ from, to, length }, sampleRate) {
  return Float32Array.from({ length: Math.round(length * sampleRate) }, (_, frame) => {
    const time = frame / sampleRate;
    const cycles = time * (from + ((to - from) * time) / length / 2);
    return Math.sin((Math.PI * time) / length) ** 2 * Math.sin(2 * Math.PI * cycles);
  });
}
