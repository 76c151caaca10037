import assert from "node:assert/strict";
import test from "node:test";
import { Player } from "../../Public/js/audio/player.js";
import { NO_DELAYS, OutputDelays } from "../../Public/js/core/output-delays.js";
import { examples } from "./examples.js";

const RATE = 48_000;
const TICK = 0.01;
const LATENCY = 0.1;
/** Server time minus local time. */
const OFFSET = 500;

/** Its audio time is local time, and it is heard `LATENCY` after it is rendered. */
class FakeOutput extends EventTarget {
  time = 0;
  sampleRate = RATE;
  isRunning = true;
  /** What waits for a silent sound to end. */
  silences = [];

  constructor() {
    super();
    const output = this;
    this.context = {
      baseLatency: TICK,
      get currentTime() {
        return output.time;
      },
      getOutputTimestamp: () => ({
        contextTime: this.time - LATENCY,
        performanceTime: 1000 * this.time,
      }),
    };
  }

  get earliestFrame() {
    return Math.round((this.time + 0.05) * RATE);
  }

  afterSilence(_seconds, action) {
    this.silences.push(action);
  }

  async readName() {
    return null;
  }

  setRoomGain() {}
}

class FakePipeline {
  lead = 8.2;
  calls = [];
  /** Seconds by which the last update put the stream ahead of the rendering clock. */
  advance = null;
  playout = {
    update: (earliest, target) => {
      this.advance = (target(earliest) - earliest) / RATE - OFFSET;
    },
    clear: () => this.calls.push("clear"),
    realign: () => this.calls.push("realign"),
    isSoundingAt: () => this.advance !== null,
  };

  applyState(state) {
    this.calls.push(`epoch ${state.splice.epoch}`);
  }

  reset() {
    this.calls.push("reset");
  }
}

function setUp(context, pipelines) {
  let fireTimer;
  context.mock.method(globalThis, "setInterval", (action) => {
    fireTimer = action;
  });
  const output = new FakeOutput();
  const delays = new OutputDelays({ load: () => NO_DELAYS, save() {}, send() {} });
  const player = new Player(
    {
      output,
      pipelines,
      signals: { set() {}, schedule() {}, reschedule() {} },
      recovery: { checkClock() {}, stateChanged() {} },
      delays,
      now: () => output.time,
    },
    {
      serverClock: () => ({ isReady: true, serverTime: (time) => time + OFFSET }),
      onStateChange() {},
    },
  );
  function run(seconds, { hasTimer = true } = {}) {
    for (let tick = 0; tick < seconds / TICK; tick++) {
      output.time += TICK;
      if (hasTimer) fireTimer();
      for (const action of output.silences.splice(0)) action();
    }
  }
  return { player, output, delays, run };
}

function assertAdvance(pipeline, seconds) {
  assert.ok(Math.abs(pipeline.advance - seconds) < 1e-4, `advanced by ${pipeline.advance}`);
}

test("every pipeline plays early by the output's latency and the device's delay", (context) => {
  const pipelines = [new FakePipeline(), new FakePipeline()];
  const { player, delays, run } = setUp(context, pipelines);
  assert.equal(player.isSounding, false);
  run(2);
  assert.equal(player.isSounding, true);
  for (const pipeline of pipelines) assertAdvance(pipeline, LATENCY);
  delays.applyServerDelay(0.25);
  run(0.1);
  for (const pipeline of pipelines) {
    assertAdvance(pipeline, LATENCY + 0.25);
    assert.deepEqual(pipeline.calls, ["realign"]);
  }
});

test("every pipeline hears of a state, a reset and a stopped output", (context) => {
  const pipelines = [new FakePipeline(), new FakePipeline()];
  const { player, output, run } = setUp(context, pipelines);
  player.applyState(examples.server.state);
  player.reset();
  output.isRunning = false;
  output.dispatchEvent(new Event("statechange"));
  run(2);
  for (const pipeline of pipelines) {
    assert.deepEqual(pipeline.calls, ["epoch 2", "reset", "clear"]);
    assert.equal(pipeline.advance, null);
  }
});

for (const [lead, lifetime] of [
  [8.2, 9],
  [30, 30.8],
]) {
  test(`without its timer, a player runs for as long as a lead of ${lead} s lasts`, (context) => {
    const pipeline = Object.assign(new FakePipeline(), { lead });
    const { player, output, run } = setUp(context, [pipeline]);
    run(1, { hasTimer: false });
    player.audioReady();
    run(lifetime - 0.1, { hasTimer: false });
    assertAdvance(pipeline, LATENCY);
    assert.equal(output.silences.length, 1);
    run(0.2, { hasTimer: false });
    assert.equal(output.silences.length, 0);
  });
}
