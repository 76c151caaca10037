/** @import { Tone } from "../wire/messages.js" */

/**
 * A sweep between two pitches under a Hann window, peaking at 1.
 * @param {Omit<Tone, "member">} tone
 * @param {number} sampleRate
 * @param {number} [phase] In radians.
 */
export function toneSamples({ from, to, length }, sampleRate, phase = 0) {
  return Float32Array.from({ length: Math.round(length * sampleRate) }, (_, frame) => {
    const time = frame / sampleRate;
    const cycles = time * (from + ((to - from) * time) / length / 2);
    return Math.sin((Math.PI * time) / length) ** 2 * Math.sin(2 * Math.PI * cycles + phase);
  });
}
