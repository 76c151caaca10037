import assert from "node:assert/strict";
import { test } from "node:test";
import { OutputClock } from "../../Public/js/core/output-clock.js";

const LATENCY = 0.08;
const TICK = 0.01;

/** The worst error in ms between two ages, for a sound card that keeps perfect time. */
function worstError({ from, to, burst = 1024 / 48_000, misreport = () => 0 }) {
  const clock = new OutputClock(burst);
  let worst = 0;
  for (let tick = 1; tick * TICK < to; tick++) {
    const time = tick * TICK;
    const renderedAt = Math.floor(time / burst) * burst;
    clock.add(time, time + misreport(time), renderedAt + LATENCY, renderedAt);
    if (time >= from) worst = Math.max(worst, Math.abs(clock.localTime(time) - time));
  }
  return 1000 * worst;
}

for (const burst of [0.01999, 0.020005, 0.02002, 0.0201]) {
  test(`a timer that beats against bursts of ${burst} s is not taken for drift`, () => {
    const error = worstError({ from: 3, to: 30, burst });
    assert.ok(error < 0.05, `${error} ms`);
  });
}

for (const peak of [-0.06, -0.005, 0.01]) {
  // Wrong by ever more for 4 s, and then by ever less.
  const misreport = (time) => peak * Math.min(time / 4, Math.exp((4 - time) / 4));

  test(`a report that is on its way to ${peak} s out is not followed`, () => {
    const error = worstError({ from: 1, to: 11, misreport });
    assert.ok(error < 1000 * Math.abs(peak) * 0.4, `${error} ms`);
  });

  test(`a report that was ${peak} s out is seen through by 15 s`, () => {
    const error = worstError({ from: 15, to: 30, misreport });
    assert.ok(error < 0.5, `${error} ms`);
  });
}

for (const peak of [-0.018, 0.015]) {
  test(`a swing to ${peak} s, shaped as in recordings, is seen through by the second second`, () => {
    const misreport = (time) => peak * Math.min(0.37 * (time - 1), 1, Math.exp((5 - time) / 4.3));
    const error = worstError({ from: 1.6, to: 11, misreport });
    assert.ok(error < 1, `${error} ms`);
  });
}

for (const peak of [-0.004, 0.009]) {
  test(`a settled clock does not follow a report that swings to ${peak} s and back`, () => {
    const swing = (age) => peak * Math.max(Math.min(age / 2, Math.exp((2 - age) / 3)), 0);
    const error = worstError({ from: 40, to: 70, misreport: (time) => swing(time - 40) });
    assert.ok(error < 1, `${error} ms`);
  });

  test(`a settled clock follows a step of ${peak} s within 4 s`, () => {
    const error = worstError({ from: 44, to: 50, misreport: (time) => (time < 40 ? -peak : 0) });
    assert.ok(error < 0.2, `${error} ms`);
  });
}
