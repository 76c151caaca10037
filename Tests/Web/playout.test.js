import assert from "node:assert/strict";
import test from "node:test";
import { Playout } from "../../Public/js/core/playout.js";
import { Receiver } from "../../Public/js/core/receiver.js";
import { resample } from "../../Public/js/core/resample.js";

const RATE = 48_000;
const tone = (hertz) => (frame) => 0.5 * Math.sin((2 * Math.PI * hertz * frame) / RATE + 1);
const stereo = (signal, from, count) =>
  [0, 1].map(() => Float32Array.from({ length: count }, (_, i) => signal(from + i)));

/** A receiver and a playout, with an output that mixes what it is given. */
class Bench {
  receiver = new Receiver();
  voices = [];
  frame = RATE;
  target = (frame) => frame;

  constructor(sampleRate = RATE) {
    const play = (start, [samples]) => {
      const voice = { start, samples, end: start + samples.length };
      assert.ok(Number.isInteger(start) && start >= this.frame);
      this.voices.push(voice);
      return { stop: (frame) => Object.assign(voice, { end: Math.min(voice.end, frame) }) };
    };
    this.playout = new Playout(this.receiver.stream, { sampleRate, play });
  }

  /** An epoch's audio, in messages of half a second. */
  send(epoch, signal, from, to, seamless = false) {
    this.receiver.applyState({ splice: { epoch, start: from, seamless }, timeline: [] });
    for (let start = from; start < to; start += 0.5) {
      const message = { epoch, start, restarts: start === from, skippedFrames: 0 };
      this.receiver.accept(message, stereo(signal, Math.round(start * RATE), RATE / 2));
      this.playout.update(this.frame, this.target);
    }
  }

  run(seconds) {
    for (let tick = 0; tick < seconds * 20; tick++) {
      this.frame += RATE / 20;
      this.playout.update(this.frame, this.target);
    }
  }

  heard(from, to) {
    const mix = new Float32Array(8 * RATE);
    for (const { start, end, samples } of this.voices) {
      for (let frame = start; frame < end; frame++) mix[frame] += samples[frame - start];
    }
    return mix.subarray(Math.round(from * RATE), Math.round(to * RATE));
  }

  assertHeard(signal, from, to) {
    const first = Math.round(from * RATE);
    const error = this.heard(from, to).reduce(
      (most, x, i) => Math.max(most, Math.abs(x - signal(first + i))),
      0,
    );
    assert.ok(error < 0.002, `off by ${error}`);
  }

  /** A 400 Hz tone bends by 0.0014 a sample, and a click by far more. */
  assertNoClicks() {
    const all = this.heard(0, 8);
    const bend = all.reduce(
      (most, x, i) => (i < 2 ? 0 : Math.max(most, Math.abs(x - 2 * all[i - 1] + all[i - 2]))),
      0,
    );
    assert.ok(bend < 0.003, `bends by ${bend}`);
  }
}

test("resampling between frames is flat to 19 kHz", () => {
  for (const hertz of [100, 5000, 19_000]) {
    const [left] = resample(
      { read: (from, count) => stereo(tone(hertz), from, count) },
      1000.3,
      1.0013,
      2000,
    );
    assert.ok(left.every((x, i) => Math.abs(x - tone(hertz)(1000.3 + i * 1.0013)) < 0.001));
  }
});

for (const sampleRate of [48_000, 44_100]) {
  test(`each frame lands on its target, with drift, at ${sampleRate} Hz`, () => {
    const bench = new Bench(sampleRate);
    bench.target = (frame) => (frame * RATE * 1.0005) / sampleRate;
    bench.send(1, tone(400), 1.2, 6);
    bench.run(4);
    bench.assertHeard((frame) => tone(400)(bench.target(frame)), 1.3, 5);
    bench.assertNoClicks();
  });
}

test("a seek replaces what was scheduled, at its instant", () => {
  const bench = new Bench();
  bench.send(1, tone(400), 1.1, 6);
  bench.run(1);
  bench.send(2, tone(310), 2.14, 4);
  bench.run(3);
  bench.assertHeard(tone(400), 1.2, 2.14);
  bench.assertHeard(tone(310), 2.15, 4.1);
  bench.assertHeard(() => 0, 4.15, 8);
  bench.assertNoClicks();
});

test("a splice that comes late joins late, in step", () => {
  const bench = new Bench();
  bench.send(1, tone(400), 1.1, 6);
  bench.run(1.5);
  bench.send(2, tone(310), 2.14, 5);
  bench.run(2);
  bench.assertHeard(tone(310), 2.51, 5);
  bench.assertNoClicks();
});

test("a seamless splice changes nothing", () => {
  const bench = new Bench();
  bench.send(1, tone(400), 1.1, 6);
  bench.run(1);
  bench.send(2, tone(400), 2.5, 6, true);
  bench.run(3);
  bench.assertHeard(tone(400), 1.2, 5.9);
});

test("a seamless splice that was missed still ends the queue", () => {
  const bench = new Bench();
  bench.send(1, tone(400), 1.1, 6);
  bench.run(2);
  bench.receiver.applyState({
    splice: { epoch: 2, start: 2, seamless: true },
    timeline: [{ start: 2.5, rate: 0 }],
  });
  bench.run(3);
  bench.assertHeard(() => 0, 3.1, 6);
});

test("a pause fades out, and a resume comes back on time", () => {
  const bench = new Bench();
  bench.send(1, tone(400), 1.1, 6);
  bench.receiver.applyState({ splice: { epoch: 2, start: 2, seamless: false }, timeline: [] });
  bench.run(3);
  bench.send(3, tone(400), 4.2, 6);
  bench.assertHeard(() => 0, 2.011, 4.199);
  bench.assertHeard(tone(400), 4.21, 6);
  bench.assertNoClicks();
});

for (const [error, jumps] of [
  [0.002, 0],
  [0.2, 1],
]) {
  test(`an error of ${error} s is corrected with ${jumps} jumps`, () => {
    const bench = new Bench();
    bench.send(1, tone(400), 1.1, 7.5);
    bench.target = (frame) => frame + error * RATE;
    bench.run(6);
    assert.equal(bench.playout.jumps, jumps);
    bench.assertHeard((frame) => tone(400)(bench.target(frame)), 6, 7);
    bench.assertNoClicks();
  });
}
