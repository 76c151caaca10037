import assert from "node:assert/strict";
import test from "node:test";
import { Pipeline } from "../../Public/js/audio/pipeline.js";
import { retryDelay } from "../../Public/js/core/backoff.js";
import { bufferLifetime, healthyBuffer, outageGrace } from "../../Public/js/core/lead.js";
import { StreamBuffer } from "../../Public/js/core/stream-buffer.js";
import { examples } from "./examples.js";

const RATE = 48_000;
const CLOCK = { isReady: true, serverTime: (time) => time };

/** A pipeline whose Opus decoder gives a second of ones for each message. */
async function setUp(context) {
  // The timer that gives up on a decoder would keep the tests waiting.
  context.mock.method(globalThis, "setTimeout", () => {});
  const second = new Float32Array(RATE).fill(1);
  const create = async ({ onDecoded }) => ({
    decode: (message) => onDecoded(message, [second, second]),
  });
  let time = 100;
  let reconnects = 0;
  const pipeline = new Pipeline(
    { output: { sampleRate: RATE }, opusRoutes: [{ name: "Fake", create }], now: () => time },
    { onAudioReady() {}, onCodecsChange() {}, onBacklog: () => reconnects++ },
  );
  await pipeline.decoders.detect();
  const { state } = examples.server;
  const message = {
    codec: "opus",
    epoch: state.splice.epoch,
    skippedFrames: 0,
    packets: Array(50),
  };
  return {
    pipeline,
    describe: (stream) => pipeline.applyState({ ...state, stream }),
    deliver: (start, restarts) => pipeline.receive({ ...message, start, restarts }, CLOCK),
    /** Delivers a message each second that ends `buffered` ahead, and returns the outcome. */
    run(seconds, buffered) {
      for (const end = time + seconds; time < end; time++)
        pipeline.receive({ ...message, start: time + buffered - 1 }, CLOCK);
      return { codec: pipeline.codecs[0], reconnects };
    },
  };
}

test("a lead of 8.2 s gives the thresholds for music", () => {
  const thresholds = [healthyBuffer, bufferLifetime, outageGrace].map((of) => of(8.2).toFixed(1));
  assert.deepEqual(thresholds, ["5.8", "9.0", "3.5"]);
});

test("reconnects slow down once the lead has run out", () => {
  const delays = (lead) => [1, 8, 12].map((outage) => retryDelay(outage, lead, 1).toFixed(2));
  assert.deepEqual(delays(7.2), ["0.40", "0.40", "1.40"]);
  assert.deepEqual(delays(1.2), ["0.40", "1.90", "2.90"]);
  assert.deepEqual(delays(30), ["0.40", "0.40", "0.40"]);
});

test("until a state describes the stream, its lead is 8.2 s", async (context) => {
  const { describe, run } = await setUp(context);
  describe(undefined);
  assert.deepEqual(run(10, 5.9), { codec: "opus", reconnects: 0 });
  assert.deepEqual(run(10, 5.7), { codec: "opus-low", reconnects: 1 });
});

test("a link is judged against the stream's own lead", async (context) => {
  const { describe, run } = await setUp(context);
  describe({ lead: 1, behind: false });
  assert.deepEqual(run(10, 0.9), { codec: "opus", reconnects: 0 });
  assert.deepEqual(run(10, 0.2), { codec: "opus-low", reconnects: 1 });
});

test("a source that is behind costs neither quality nor the connection", async (context) => {
  const { describe, run } = await setUp(context);
  describe({ lead: 8.2, behind: true });
  assert.deepEqual(run(10, 1), { codec: "opus", reconnects: 0 });
  assert.deepEqual(run(1, -5), { codec: "opus", reconnects: 0 });
  describe({ lead: 8.2, behind: false });
  assert.deepEqual(run(2, 1), { codec: "opus", reconnects: 0 });
  assert.deepEqual(run(1, 1), { codec: "opus-low", reconnects: 1 });
  assert.deepEqual(run(1, -5), { codec: "opus-low", reconnects: 2 });
});

test("a lead of 30 s does not overwrite the audio that is due now", async (context) => {
  const { pipeline, describe, deliver } = await setUp(context);
  describe({ lead: 30, behind: false });
  for (let second = 0; second < 30; second++) deliver(100 + second, second === 0);
  assert.equal(pipeline.receiver.stream.read(100.5 * RATE, 1)[0][0], 1);
});

test("a buffer keeps its audio as it grows", () => {
  const buffer = new StreamBuffer();
  const ramp = Float32Array.from({ length: 8 * RATE }, (_, frame) => frame);
  buffer.splice(1000 * RATE, [ramp, ramp]);
  const before = buffer.read(1000 * RATE, 8 * RATE);
  buffer.reserve(30);
  assert.equal(before[1][RATE], RATE);
  assert.deepEqual(buffer.read(1000 * RATE, 8 * RATE), before);
});
