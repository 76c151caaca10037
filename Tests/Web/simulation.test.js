import assert from "node:assert/strict";
import test from "node:test";
import { ENGINES } from "./engines.js";
import { Simulation } from "./simulation.js";

// Nothing in the core may read the wall clock, so being an hour off, or stepping, changes nothing.
const wallClock = Date.now;
function settled(context, seed = 1, audioPpm = 200, engine = undefined) {
  Date.now = () => assert.fail("the wall clock was read");
  context.after(() => Object.assign(Date, { now: wallClock }));
  const simulation = new Simulation({ seed, audioPpm, engine });
  simulation.run(30);
  return simulation;
}

function p95(errors) {
  assert.ok(!errors.some(Number.isNaN), "a dropout");
  return [...errors].sort((a, b) => a - b)[Math.floor(0.95 * errors.length)];
}

/** Within 10 ms by the deadline, and within 1 ms after 15 s more. */
function assertBackInStep(simulation, deadline) {
  simulation.run(deadline);
  const [soon, later] = [Math.max(...simulation.run(15)), p95(simulation.run(30))];
  assert.ok(soon <= 10 && later <= 1, `${soon} ms, then ${later} ms`);
}

// A benchmark run sets more. The server restarts halfway through.
const MINUTES = Number(process.env.SIMULATED_MINUTES ?? 30);

for (const [seed, audioPpm] of [100, -100, 500, -500].entries()) {
  test(`${MINUTES} minutes at ${audioPpm} ppm, with a server restart`, (context) => {
    const simulation = settled(
      context,
      seed + 1,
      audioPpm,
      seed % 2 ? ENGINES.Chromium : undefined,
    );
    const halves = [1, 2].flatMap((half) => {
      if (half === 2) {
        simulation.restartServer();
        simulation.run(30);
      }
      const before = simulation.jumps;
      const errors = simulation.run(30 * MINUTES);
      assert.equal(simulation.jumps, before);
      return errors;
    });
    context.diagnostic(
      `p95 ${p95(halves).toFixed(2)} ms, worst ${halves.reduce((a, b) => Math.max(a, b)).toFixed(2)} ms`,
    );
    assert.ok(p95(halves) < 1);
  });
}

for (const seed of [1, 2, 3]) {
  for (const [from, to] of [
    [0.02, 0.25],
    [0.25, 0.02],
    [0.02, 0.035],
    [0.02, 0.024],
  ]) {
    test(`latency goes from ${from} s to ${to} s, seed ${seed}`, (context) => {
      const simulation = settled(context, seed);
      simulation.latency = () => from;
      simulation.run(60);
      simulation.latency = () => to;
      assertBackInStep(simulation, 10);
    });
  }

  test(`a tab frozen for a minute is back within 2 s, seed ${seed}`, (context) => {
    const simulation = settled(context, seed);
    simulation.stallChance = 0;
    simulation.stalledUntil = simulation.time + 60;
    // Its output loses half a second meanwhile.
    const { audioTime } = simulation;
    simulation.audioTime = (time) => audioTime(time) - 0.5;
    simulation.run(60);
    assertBackInStep(simulation, 2);
  });
}

for (const period of [0.3, 1, 3, 6, 20]) {
  test(`a latency report that flutters every ${period} s causes no repeated jumps`, (context) => {
    const simulation = settled(context);
    const before = simulation.jumps;
    simulation.misreport = (time) => (Math.floor(time / period) % 2) * 0.06;
    p95(simulation.run(300));
    assert.ok(
      simulation.jumps - before <= (period > 4 ? 2 : 1),
      `${simulation.jumps - before} jumps`,
    );
  });
}

test("a real change of latency is followed through a flutter", (context) => {
  const simulation = settled(context);
  simulation.misreport = (time) => (Math.floor(time / 3) % 2) * 0.06;
  simulation.run(60);
  simulation.latency = () => 0.25;
  simulation.run(10);
  assert.ok(p95(simulation.run(30)) < 80);
});

test("timers that fire once a second cause no dropout and no jump", (context) => {
  const simulation = settled(context);
  const before = simulation.jumps;
  simulation.timerInterval = 1;
  const error = p95(simulation.run(600));
  context.diagnostic(`p95 ${error.toFixed(2)} ms`);
  assert.ok(error < 4 && simulation.jumps === before);
});

for (const seed of [1, 2, 3]) {
  test(`a latency report that starts 25 ms out is seen through by 15 s, seed ${seed}`, () => {
    const simulation = new Simulation({ seed, audioPpm: 300 });
    simulation.stallChance = 0;
    simulation.misreport = (time) => 0.025 * Math.exp(-time / 4.5);
    simulation.run(15);
    const error = p95(simulation.run(15));
    assert.ok(error < 1.5, `${error} ms`);
  });
}
