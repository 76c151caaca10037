import assert from "node:assert/strict";
import test from "node:test";
import { AnswerTimer, formatCountdown, sceneAt, timeLeft } from "../../Public/js/core/quiz.js";
import { Receiver } from "../../Public/js/core/receiver.js";

const asking = (countdown, question = 1) => ({
  game: 1,
  phase: "asking",
  question,
  settings: { time: 20 },
  countdown: { left: 20, stop: null, ...countdown },
});

test("a countdown reads mm:ss and stops with the sound", () => {
  const texts = [120, 60.01, 9.2, 0.01, 0, -3].map(formatCountdown);
  assert.deepEqual(texts, ["02:00", "01:01", "00:10", "00:01", "00:00", "00:00"]);
  const paused = { left: 20, start: 100, stop: 104 };
  assert.deepEqual(
    [99, 103, 500].map((time) => timeLeft(paused, time)),
    [20, 17, 16],
  );
});

test("choices are kept back until the clip is heard, but not after a pause", () => {
  assert.equal(sceneAt(asking({ start: 100 }), 99.9), "preparing");
  assert.equal(sceneAt(asking({ start: 100, stop: 100 }), 150), "preparing");
  assert.equal(sceneAt(asking({ start: 100 }), 100.1), "asking");
  assert.equal(sceneAt(asking({ start: 200, left: 16 }), 199), "asking");
});

test("an answer is timed from when the clip reached this device, without pauses", () => {
  const timer = new AnswerTimer();
  timer.update(asking({ start: 100 }), 98);
  const resumed = asking({ start: 200, left: 16 });
  timer.update(resumed, 198);
  assert.equal(timer.elapsed(resumed, 201), 5);
  const late = asking({ start: 300 }, 2);
  timer.update(late, 300.5);
  assert.equal(timer.elapsed(late, 303), 2.5);
});

test("the last song stops at a rest whose own state was skipped", () => {
  const receiver = new Receiver();
  const state = (epoch, start, timeline) => ({
    splice: { epoch, start, seamless: false },
    timeline,
  });
  receiver.applyState(state(1, 0, [{ start: 0, rate: 1 }]));
  const samples = new Float32Array(5 * 48_000).fill(1);
  receiver.accept({ epoch: 1, restarts: true, skippedFrames: 0, start: 0 }, [samples, samples]);
  receiver.applyState(
    state(3, 3, [
      { start: 0, rate: 1 },
      { start: 1, rate: 0 },
      { start: 3, rate: 1 },
    ]),
  );
  const heard = [0.9, 1.1].map(
    (second) => receiver.stream.read(Math.round(second * 48_000), 1)[0][0],
  );
  assert.deepEqual(heard, [1, 0]);
});
