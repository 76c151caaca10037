import assert from "node:assert/strict";
import { test } from "node:test";
import { secondsBehind, seekableRange } from "../../Public/js/core/live.js";

function clientAt(serverTime, position, live = {}) {
  return {
    serverTime,
    state: { entry: 1, live: { from: 0, to: 10, at: 100, onAir: true, ...live } },
    moment: { entry: 1, position, playing: true, track: { live: "source" } },
  };
}

test("a live item's range grows with the clock, up to half an hour", () => {
  assert.deepEqual(seekableRange(clientAt(105, 3)), { start: 0, end: 15 });
  assert.deepEqual(seekableRange(clientAt(2090, 300)), { start: 200, end: 2000 });
  assert.deepEqual(seekableRange(clientAt(105, 3, { onAir: false })), { start: 0, end: 10 });
});

test("a room is live only while it plays near the end", () => {
  const behind = (client) => secondsBehind(client.moment, seekableRange(client));
  const paused = clientAt(100, 9);
  paused.moment.playing = false;
  assert.deepEqual([clientAt(100, 9), clientAt(100, 2), paused].map(behind), [0, 8, 1]);
});
