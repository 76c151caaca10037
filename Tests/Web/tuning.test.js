import assert from "node:assert/strict";
import test from "node:test";
import { ChirpDetector } from "../../Public/js/core/chirp-analysis.js";
import { TAP_PERIOD, TAPS_NEEDED, tapLag } from "../../Public/js/core/tap-along.js";
import { toneSamples } from "../../Public/js/core/tone.js";
import { findWavering, tuneDevices } from "../../Public/js/core/tuning.js";
import { seededRandom } from "./simulation.js";

const RATE = 24_000;
const FRAMES = 2.7 * RATE;
const SWEEPS = [0.3, 0.4].flatMap((length) => [
  { from: 1000, to: 9000, length },
  { from: 9000, to: 1000, length },
]);
const detector = new ChirpDetector(SWEEPS[0], RATE, FRAMES);

/** A recording in a room whose echoes are ten times as strong in all as the direct sound. */
function recording({ chirps, noise = 0.01, talk = 0, seed = 1 }) {
  const random = seededRandom(seed);
  const samples = Float32Array.from({ length: FRAMES }, () => noise * (2 * random() - 1));
  for (const { sweep, at, level } of chirps) {
    const tone = toneSamples(sweep, RATE);
    const echoes = Array.from({ length: 300 }, () => {
      const delay = 0.005 + 0.3 * random();
      return [delay, (random() - 0.5) * 1.6 * Math.exp(-delay / 0.09)];
    });
    for (const [delay, gain] of [[0, 1], [0.012, 1.3], ...echoes]) {
      const first = Math.round((at + delay) * RATE);
      for (let index = 0; index < tone.length; index++)
        samples[first + index] += level * gain * tone[index];
    }
  }
  let phase = 0;
  for (let frame = 0; talk > 0 && frame < FRAMES; frame++) {
    phase += (2 * Math.PI * (150 + 40 * Math.sin(frame / 5000))) / RATE;
    const syllable = Math.sin(frame / 2000) ** 2;
    for (let harmonic = 1; harmonic < 25; harmonic++)
      samples[frame] += (talk * syllable * Math.sin(harmonic * phase)) / harmonic;
  }
  return samples;
}

const loudNeighbours = SWEEPS.slice(1).map((sweep, index) => ({
  sweep,
  at: [0.3, 2.1, 1.7][index],
  level: 0.2,
}));

for (const seed of [1, 2, 3]) {
  test(`a faint chirp's direct sound is found through echo, talk and louder devices, seed ${seed}`, () => {
    const chirps = [{ sweep: SWEEPS[0], at: 1.23, level: 0.02 }, ...loudNeighbours];
    const frame = detector.find(recording({ chirps, talk: 0.2, seed }));
    assert.ok(Math.abs(frame / RATE - 1.23) < 0.0002, `${frame / RATE} s`);
  });

  test(`nothing else is taken for the chirp, seed ${seed}`, () => {
    for (const noise of [0, 0.01])
      assert.equal(detector.find(recording({ chirps: loudNeighbours, noise, seed })), null);
    const clap = recording({ chirps: [], talk: 0.2, seed });
    clap[RATE] = 1;
    assert.equal(detector.find(clap), null);
  });
}

test("silence holds no chirp", () => {
  assert.equal(detector.find(new Float32Array(FRAMES)), null);
});

const PERIOD = 5.2;

/** Each device is `{ hidden, delay, isOwn, stray }`. `stray` gives a round's error, or null if unheard. */
function hear(devices, microphone = (time) => 0.09 + 400e-6 * time, start = 0) {
  return devices.map(({ hidden, delay = 0, isOwn = false, stray = () => 0 }, turn) => ({
    delay,
    isOwn,
    arrivals: [0, 1, 2, 3].flatMap((round) => {
      const due = start + round * PERIOD + 0.65 * turn;
      const lag = microphone(due) + hidden - delay + stray(round);
      return stray(round) === null ? [] : [{ due, lag }];
    }),
  }));
}

const decide = (heard) => tuneDevices(heard, PERIOD).map((each) => each.problem ?? each.delay);
const tune = (devices, microphone) => decide(hear(devices, microphone));

const HIDDEN = [0.12, 0, 0.3, 0.045, 0.2, 0.0075];
const replaced = (list, place, item) => list.map((each, index) => (index === place ? item : each));
const SIX = HIDDEN.map((hidden) => ({ hidden }));

test("devices are matched to the one that hides the least, whatever delays they had", () => {
  assert.deepEqual(tune(SIX), HIDDEN);
  assert.deepEqual(tune(replaced(SIX, 2, { hidden: 0.3, delay: 0.7 })), HIDDEN);
});

test("the microphone's own device is the reference only if it hides no latency", () => {
  assert.deepEqual(tune([{ hidden: 0.004, isOwn: true }, { hidden: 0 }]), [0, -0.004]);
  assert.deepEqual(tune([{ hidden: 0.2, isOwn: true }, { hidden: 0 }]), [0.2, 0]);
});

test("a recording that drops samples at any moment gives the same delays", () => {
  for (let moment = 0.1; moment < 4 * PERIOD; moment += 0.65)
    assert.deepEqual(
      tune(SIX, (time) => (time > moment ? 0.08 : 0.09) - 300e-6 * time),
      HIDDEN,
    );
});

test("one chirp that is lost or mistaken does no harm", () => {
  for (const error of [null, 0.012]) {
    const stray = (round) => (round === 2 ? error : 0);
    assert.deepEqual(tune(replaced(SIX, 0, { hidden: 0.12, stray })), HIDDEN);
  }
});

test("a doubtful device is named and gets no delay, while the others do", () => {
  const strays = {
    unheard: () => null,
    faint: (round) => (round < 2 ? 0 : null),
    unsteady: (round) => 0.002 * round,
  };
  for (const [problem, stray] of Object.entries(strays))
    assert.deepEqual(tune(replaced(SIX, 0, { hidden: 0.12, stray })), replaced(HIDDEN, 0, problem));
  assert.deepEqual(tune([{ hidden: 0 }, { hidden: 1.1, delay: 0.9 }]), [0, "outOfRange"]);
  assert.deepEqual(tune([{ hidden: 0 }, { hidden: 0, stray: () => null }]), ["alone", "unheard"]);
});

test("a device that wavered is tuned by chirping again with one that did not", () => {
  const wavered = replaced(SIX, 1, { hidden: 0, stray: (round) => 0.002 * round });
  const heard = hear(replaced(wavered, 0, { hidden: 0.12, stray: () => null }));
  const { wavering, base } = findWavering(heard, PERIOD);
  assert.deepEqual(wavering, [1]);

  const again = hear([SIX[base], SIX[1]], (time) => 0.11 + 400e-6 * time, 5 * PERIOD);
  heard[base].arrivals.push(...again[0].arrivals);
  heard[1].arrivals = again[1].arrivals;
  assert.deepEqual(decide(heard), replaced(HIDDEN, 0, "unheard"));
  assert.deepEqual(findWavering(hear(SIX), PERIOD).wavering, []);
});

test("of two devices that disagree, neither is believed", () => {
  const wavering = { hidden: 0.1, stray: (round) => 0.004 * round };
  assert.deepEqual(tune([{ hidden: 0 }, wavering]), ["unsteady", "unsteady"]);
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
