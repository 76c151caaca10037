import assert from "node:assert/strict";
import test from "node:test";
import { DEFAULT_LATENCY } from "../../Public/js/core/clock-reader.js";
import { DELAYS_FROM_0_1 } from "../../Public/js/core/output-delays.js";
import { ENGINES } from "./engines.js";
import { Simulation } from "./simulation.js";

const LATENCIES = { wired: 0.03, Bluetooth: 0.18 };
const { wired: WIRED, Bluetooth: BLUETOOTH } = LATENCIES;

function start(engine, latency, options = {}) {
  const simulation = new Simulation({ seed: 1, audioPpm: 200, engine, ...options });
  simulation.latency = () => latency;
  simulation.stallChance = 0;
  return simulation;
}

/** The worst miss in ms of being `late` seconds late, over `seconds`, silence left out. */
function worst(simulation, seconds, late = 0) {
  simulation.run(seconds);
  const heard = simulation.errors.filter((error) => !Number.isNaN(error));
  assert.ok(heard.length > 10 * (seconds - 1), "silent for over a second");
  return 1000 * Math.max(...heard.map((error) => Math.abs(error + late)));
}

function assertInStep(simulation, { after, late = 0 }) {
  simulation.run(after);
  const error = worst(simulation, 30, late);
  assert.ok(error <= 3, `${error} ms`);
}

for (const [name, engine] of Object.entries(ENGINES)) {
  for (const [output, latency] of Object.entries(LATENCIES)) {
    const late = engine.reportsLatency ? 0 : latency - DEFAULT_LATENCY;

    test(`${name}, ${output}: never races, and is ${Math.round(1000 * late)} ms late`, (context) => {
      const errors = [1, 2, 3, 4, 5].map((seed) => {
        const simulation = start(engine, latency, { seed });
        // The network's jitter keeps the server's clock a few milliseconds out at first.
        const first = worst(simulation, 5, late);
        assert.ok(first < 15, `${first} ms in the first seconds`);
        assert.equal(simulation.sync.clockReader.model, engine.model);
        return worst(simulation, 55, late);
      });
      context.diagnostic(`worst ${Math.max(...errors).toFixed(1)} ms`);
      assert.ok(Math.max(...errors) <= 3, `${errors} ms`);
    });

    test(`${name}, ${output}: a delay from version 0.1 still gives the right sound`, () => {
      const hidden = 0.05;
      const simulation = start(engine, latency, { saved: DELAYS_FROM_0_1 });
      // Version 0.1 knew only Chromium's latency. It took Firefox's `currentTime` as what is heard.
      const unknown = { output: 0, rendering: latency, currentTime: latency }[engine.model];
      const burstShare = name === "Firefox" ? 0.0107 : 0;
      simulation.delays.applyServerDelay(hidden + unknown + burstShare);
      assertInStep(simulation, { after: 5, late: -hidden });

      const restarted = start(engine, latency, { saved: simulation.saved, seed: 2 });
      restarted.delays.applyServerDelay(simulation.serverDelay ?? simulation.saved.serverDelay);
      assertInStep(restarted, { after: 5, late: -hidden });
    });
  }

  if (engine.reportsLatency) {
    test(`${name} follows its latency to Bluetooth and back in mid-track, with a delay for each`, () => {
      const simulation = start(engine, WIRED);
      simulation.run(20);
      simulation.latency = () => BLUETOOTH;
      assertInStep(simulation, { after: 10 });
      simulation.delays.applyServerDelay(0.07);
      assertInStep(simulation, { after: 1, late: -0.07 });
      simulation.latency = () => WIRED;
      assertInStep(simulation, { after: 10 });
      assert.equal(simulation.serverDelay, 0);
      simulation.latency = () => BLUETOOTH;
      assertInStep(simulation, { after: 10, late: -0.07 });
      assert.equal(simulation.serverDelay, 0.07);
    });
  }

  test(`${name} is back in step after its clock has stood still`, () => {
    const simulation = start(engine, DEFAULT_LATENCY + 0.01);
    simulation.run(20);
    const { audioTime, time: stoppedAt } = simulation;
    simulation.audioTime = (time) => audioTime(Math.max(stoppedAt, time - 1));
    simulation.run(0.9);
    assert.ok(simulation.sync.clockReader.isStalled);
    simulation.run(0.6);
    assert.ok(worst(simulation, 3, engine.reportsLatency ? 0 : 0.01) < 10);
  });
}

for (const name of ["Firefox", "Safari 18.4 on"]) {
  test(`${name} keeps a measured delay when a restart brings another report`, () => {
    const tuned = start(ENGINES[name], WIRED);
    tuned.misreport = () => 0.008;
    tuned.run(10);
    // A microphone finds it 8 ms late, and 50 ms more that is hidden.
    tuned.delays.applyServerDelay(0.058);
    assertInStep(tuned, { after: 1, late: -0.05 });

    const restarted = start(ENGINES[name], WIRED, { saved: tuned.saved, seed: 2 });
    restarted.misreport = () => -0.01;
    restarted.delays.applyServerDelay(0.058);
    assertInStep(restarted, { after: 5, late: -0.05 });
  });
}

for (const report of [Number.NaN, -1, 60, Number.POSITIVE_INFINITY]) {
  test(`an outputLatency of ${report} is not believed`, () => {
    const engine = ENGINES["Safari 18 to 18.3"];
    const create = (card) => Object.assign(engine.create(card), { outputLatency: report });
    assertInStep(start({ ...engine, create }, DEFAULT_LATENCY), { after: 5 });
  });
}

test("Firefox is asked for its latency only between bursts that come regularly", () => {
  const { create, ...engine } = ENGINES.Firefox;
  const phases = [];
  const watched = (card) => {
    const context = create(card);
    return {
      baseLatency: 0,
      get currentTime() {
        // For its first 5 s it is busy, and hears of every fourth burst late.
        const isLate = card.time() < 5 && Math.round(card.rendered() / card.burst) % 4 === 0;
        return context.currentTime - (isLate ? card.burst : 0);
      },
      get outputLatency() {
        assert.ok(card.time() > 5, "asked while busy");
        phases.push(card.sinceBurst() / card.burst);
        return context.outputLatency;
      },
      getOutputTimestamp: () => assert.fail("the timestamp measures the latency too"),
    };
  };
  const simulation = start({ ...engine, create: watched }, WIRED);
  simulation.run(2);
  assert.ok(worst(simulation, 3, 0.02) < 15, "it plays meanwhile, from the default");
  assertInStep(simulation, { after: 15 });
  assert.ok(phases.length > 0 && phases.every((phase) => phase > 0.2 && phase < 0.8));
});

test("Firefox is back in step within 6 s of a dropout of 5 ms", () => {
  const simulation = start(ENGINES.Firefox, WIRED);
  simulation.run(40);
  const { audioTime } = simulation;
  simulation.audioTime = (time) => audioTime(time) - 0.0053;
  assertInStep(simulation, { after: 6 });
});

test("only a clock whose readings do not scatter is read seldom, once it has settled", () => {
  const seldom = Object.entries(ENGINES).filter(([, engine]) => {
    const simulation = start(engine, WIRED);
    simulation.run(10);
    assert.equal(simulation.sync.readingInterval, 0.01);
    simulation.run(10);
    return simulation.sync.readingInterval > 0.09;
  });
  const names = seldom.map(([name]) => name);
  assert.deepEqual(names, ["Chromium"]);
});

test("a sawtooth that begins later brings the quick readings back", () => {
  const simulation = start(ENGINES.Chromium, WIRED);
  simulation.run(60);
  simulation.latency = () => BLUETOOTH;
  simulation.misreport = (time) => 0.016 * ((time / 0.27) % 1);
  assertInStep(simulation, { after: 10 });
  assert.equal(simulation.sync.readingInterval, 0.01);
});
