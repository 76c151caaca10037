import assert from "node:assert/strict";
import test from "node:test";
import { measureChirps } from "../../Public/js/core/chirp-analysis.js";
import { TAP_PERIOD, TAPS_NEEDED, tapLag } from "../../Public/js/core/tap-along.js";
import { toneSamples } from "../../Public/js/core/tone.js";
import { seededRandom } from "./simulation.js";

const RATE = 16_000;
const SIGNAL = {
  period: 2,
  count: 4,
  tones: [
    { from: 800, to: 7000, length: 0.25 },
    { from: 7000, to: 800, length: 0.25 },
  ],
};

function measure({ lag = () => 0.23, reference = 0.3, target = 0.1, noise = 0.02, echo = 0 }) {
  const random = seededRandom(1);
  const recording = Float32Array.from({ length: 11 * RATE }, () => noise * (2 * random() - 1));
  const add = (tone, time, level) => {
    for (const [index, sample] of toneSamples(tone, RATE).entries())
      recording[Math.round(time * RATE) + index] += level * sample;
  };
  for (let repeat = 0; repeat < SIGNAL.count; repeat++) {
    const time = 1.77 + 2.001 * repeat;
    add(SIGNAL.tones[0], time, reference);
    add(SIGNAL.tones[1], time + lag(repeat), target);
    add(SIGNAL.tones[1], time + lag(repeat) + 0.012, target * echo);
  }
  return measureChirps(recording, RATE, SIGNAL);
}

for (const lag of [0.23, 0, -0.031, 0.9]) {
  test(`a lag of ${lag} s is found, though a wall's echo is louder`, () => {
    assert.ok(Math.abs(measure({ lag: () => lag, echo: 1.3 }).lag - lag) < 0.0002);
  });
}

test("a doubtful measurement is refused by name", () => {
  assert.deepEqual(measure({ reference: 0, target: 0, noise: 0 }), { problem: "silent" });
  assert.deepEqual(measure({ reference: 0.01, target: 0.01, noise: 1 }), { problem: "reference" });
  assert.deepEqual(measure({ reference: 0, noise: 0 }), { problem: "reference" });
  assert.deepEqual(measure({ target: 0 }), { problem: "target" });
  assert.deepEqual(measure({ target: 0, noise: 0 }), { problem: "target" });
  assert.deepEqual(measure({ lag: (repeat) => 0.004 * repeat }), { problem: "unsteady" });
});

test("taps give their lag, unless they miss the beat", () => {
  const random = seededRandom(2);
  const taps = (lag, scatter) =>
    Array.from(
      { length: TAPS_NEEDED },
      (_, i) => (i + 2) * TAP_PERIOD + lag + scatter * (random() - 0.5),
    );
  for (const lag of [0.23, -0.05, 0.5]) assert.ok(Math.abs(tapLag(taps(lag, 0.06)) - lag) < 0.02);
  assert.equal(tapLag(taps(0, TAP_PERIOD)), null);
});
