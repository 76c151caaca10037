import assert from "node:assert/strict";
import test from "node:test";
import { BeatFinder } from "../../Public/js/core/beats.js";
import { STREAM_RATE } from "../../Public/js/core/stream.js";

/** A stream whose level at each time is `levelAt`. */
function stream(levelAt, end = Infinity) {
  const read = (from, count) => {
    const samples = Float32Array.from({ length: count }, (_, n) =>
      levelAt((from + n) / STREAM_RATE),
    );
    return [samples, samples];
  };
  return { read, end };
}

function beatsOf(source, from, to, ahead = Infinity) {
  const finder = new BeatFinder(source);
  const found = new Set();
  for (let time = from; time < to; time += 1 / 60) {
    source.end = (time + ahead) * STREAM_RATE;
    found.add(Math.round(100 * finder.latestAt(time)) / 100);
  }
  return [...found].filter((beat) => beat >= from);
}

const drum = (period) => (time) => 0.05 + 0.5 * Math.exp(-((time + 1e-6) % period) / 0.03);

test("beats are the drum's hits, whenever a device joined", () => {
  assert.deepEqual(beatsOf(stream(drum(0.5)), 0.2, 2.8), [0.5, 1, 1.5, 2, 2.5]);
  assert.deepEqual(beatsOf(stream(drum(0.5)), 1.73, 2.8), [2, 2.5]);
});

test("no second has more than three, even in a drum roll or in live sound", () => {
  for (const period of [0.05, 0.2, 0.33]) {
    for (const ahead of [Infinity, 0.05]) {
      const beats = beatsOf(stream(drum(period)), 1, 4, ahead);
      assert.ok(beats.slice(1).every((beat, index) => beat - beats[index] > 1 / 3));
    }
  }
});

test("a steady sound has none", () => {
  assert.deepEqual(
    beatsOf(
      stream(() => 0.3),
      1,
      3,
    ),
    [],
  );
});
