import assert from "node:assert/strict";
import test from "node:test";
import { CodecLadder } from "../../Public/js/core/codec-ladder.js";

/** Feeds messages `gap` apart, each with `buffered(elapsed)` in hand, and lists the steps taken. */
function feed(ladder, from, seconds, buffered, gap = 1) {
  const times = Array.from({ length: seconds / gap }, (_, index) => index * gap);
  return times
    .map((time) => ladder.observe({ time: from + time, buffered: buffered(time) }))
    .filter(Boolean);
}

test("a link that loses ground steps down, and later tries again", () => {
  const ladder = new CodecLadder();
  assert.deepEqual(
    feed(ladder, 0, 8, (time) => 7 - time / 2),
    ["down"],
  );
  assert.deepEqual(ladder.codecs(true), ["opus-low", "pcm"]);
  assert.deepEqual(
    feed(ladder, 8, 55, () => 7),
    [],
  );
  assert.deepEqual(
    feed(ladder, 63, 10, () => 7),
    ["up"],
  );
});

test("filling up after a join or an outage is no reason to step down", () => {
  const ladder = new CodecLadder();
  assert.deepEqual(
    feed(ladder, 0, 10, (time) => Math.min(0.2 + time, 7), 0.5),
    [],
  );
  assert.deepEqual(
    feed(ladder, 15, 1, (time) => 2 + 5 * time, 0.1),
    [],
  );
});

test("best quality starts from PCM, and PCM is all that is left without Opus", () => {
  const ladder = new CodecLadder();
  ladder.preferPcm(true);
  assert.equal(ladder.codecs(true)[0], "pcm");
  assert.deepEqual(
    feed(ladder, 0, 2, () => 0, 0.25),
    ["down"],
  );
  assert.deepEqual([ladder.codecs(true)[0], ladder.codecs(false)], ["opus", ["pcm"]]);
});

test("a stalled link gives up PCM, but not Opus", () => {
  const ladder = new CodecLadder();
  ladder.preferPcm(true);
  for (let stall = 0; stall < 2; stall++) {
    ladder.stalled();
    assert.equal(ladder.codecs(true)[0], "opus");
  }
});
