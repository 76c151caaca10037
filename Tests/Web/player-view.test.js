import assert from "node:assert/strict";
import test from "node:test";
import { dominantColour } from "../../Public/js/core/artwork.js";
import { formatExactTime, formatRemaining } from "../../Public/js/core/format.js";
import { Scrub } from "../../Public/js/core/scrub.js";
import { spectrumOf } from "../../Public/js/core/spectrum.js";
import { levelOf } from "../../Public/js/core/waveform.js";

test("ticks suit every zoom of every length, and stay within the track", () => {
  for (const duration of [0.5, 200, 7200, 360_000]) {
    for (let zoom = 0; zoom <= 1; zoom += 0.05) {
      const scrub = new Scrub(duration / 3, { start: 0, end: duration }, 320);
      scrub.zoomTo(zoom);
      const labels = scrub.ticks
        .filter((tick) => tick.isMajor)
        .map((tick) => scrub.pixelOf(tick.time));
      assert.ok(labels.length > 0 && scrub.ticks.length < 80);
      assert.ok(labels.every((x, index) => index === 0 || x - labels[index - 1] >= 75.9));
      assert.ok(scrub.ticks.every(({ time }) => time >= 0 && time <= duration + 1e-9));
    }
  }
});

test("a scrub stops at the ends, and is at its origin only as near as the zoom shows", () => {
  const scrub = new Scrub(100, { start: 0, end: 7200 }, 400);
  scrub.advance(1);
  assert.deepEqual([scrub.position, scrub.isAtOrigin], [136, true]);
  scrub.zoomTo(9);
  assert.equal(scrub.isAtOrigin, false);
  scrub.advance(-Infinity);
  assert.equal(scrub.position, 0);
});

test("odd times never show", () => {
  assert.deepEqual(
    [
      formatRemaining(5, null),
      formatRemaining(5, Infinity),
      formatRemaining(Number.NaN, 9),
      formatRemaining(12, 9),
      formatExactTime(3599.999),
      formatExactTime(-1),
    ],
    ["--:--", "--:--", "--:--", "−0:00", "1:00:00.00", "0:00.00"],
  );
});

test("a waveform is read by time, and not beyond its ends", () => {
  const waveform = { from: 10, to: 14, peaks: [0, 255, 51, 51] };
  assert.deepEqual(
    [
      [10, 12],
      [12.1, 12.2],
      [5, 10],
      [14, 15],
    ].map((span) => levelOf(waveform, ...span)),
    [0.5, 0.2, null, null],
  );
});

test("a cover's tint is its strongest colour, not a blend, and grey has none", () => {
  const [red, blue, grey] = [
    [200, 0, 0, 255],
    [0, 0, 200, 255],
    [90, 90, 90, 255],
  ];
  assert.equal(dominantColour([...red, ...blue, ...blue, ...grey]).hue, 240);
  assert.equal(dominantColour(grey).strength, 0);
});

test("a tone fills its own band, and silence none", () => {
  const tone = Float32Array.from({ length: 2048 }, (_, index) =>
    Math.sin((2 * Math.PI * 1000 * index) / 48_000),
  );
  const levels = spectrumOf([tone, tone], 20);
  assert.deepEqual(
    levels.map(Math.round),
    Array.from(levels, (_, band) => Number(band === 10)),
  );
  assert.equal(Math.max(...spectrumOf([new Float32Array(2048), new Float32Array(2048)], 20)), 0);
});
