import assert from "node:assert/strict";
import test from "node:test";
import { DELAYS_FROM_0_1, NO_DELAYS, OutputDelays } from "../../Public/js/core/output-delays.js";
import { loadDelays } from "../../Public/js/net/saved-delays.js";

/** A page, and a server that echoes what it is sent. */
function open(saved, serverDelay, storage = { saved }) {
  const page = { sent: [], time: 0 };
  page.delays = new OutputDelays({
    load: () => storage.saved,
    save: (state) => {
      storage.saved = structuredClone(state);
      page.saved = storage.saved;
    },
    send: (delay) => page.sent.push(delay),
  });
  page.delays.applyServerDelay(serverDelay);
  page.play = (output, seconds = 2) => {
    for (const end = page.time + seconds; page.time < end; page.time += 0.05)
      page.delays.observe({ name: null, isAdded: false, ...output }, page.time);
    if (page.sent.length > 0) page.delays.applyServerDelay(page.sent.at(-1));
    page.sent = [];
    return page.delays.delay;
  };
  return page;
}

test("outputs of one latency are told apart by their names", () => {
  const [speakers, television] = ["Speakers", "TV"].map((name) => ({ name, latency: 0.05 }));
  const page = open(NO_DELAYS, 0);
  page.play(speakers);
  page.delays.applyServerDelay(0.004);
  assert.equal(page.play(television), 0);
  page.delays.applyServerDelay(0.12);
  assert.equal(page.play(speakers), 0.004);
  assert.equal(open(page.saved, 0.004).play(television), 0.12);
});

test("an output keeps its delay when the browser begins or ceases to name it", () => {
  const page = open(NO_DELAYS, 0.2);
  assert.equal(page.play({ latency: 0.05 }), 0.2);
  assert.equal(page.play({ name: "Speakers", latency: 0.05 }), 0.2);
  page.delays.pin();
  assert.equal(page.play({ latency: 0.05 }), 0.2);
});

test("a moment's other latency does not change the delay", () => {
  const page = open(NO_DELAYS, 0.2);
  page.play({ latency: 0.05 });
  assert.equal(page.play({ latency: 0.2 }, 1), 0.2);
  assert.equal(page.play({ latency: 0.05 }), 0.2);
});

test("a delay that is set while the sound is off goes to the next output, even after a reload", () => {
  const first = open(NO_DELAYS, 0.2);
  first.play({ latency: 0.05 });
  const silent = open(first.saved, 0.2);
  silent.delays.applyServerDelay(0.3);
  assert.equal(open(silent.saved, 0.3).play({ latency: 0.05 }), 0.3);
});

test("a delay from version 0.1 is converted once, whenever the sound first starts", () => {
  const firefox = { latency: 0.044, isAdded: true };
  const silent = open(DELAYS_FROM_0_1, 0.04);
  const page = open(silent.saved, 0.04);
  assert.equal(page.play(firefox), -0.004);
  assert.equal(open(page.saved, -0.004).play(firefox), -0.004);
});

test("a conversion that never reached the server is sent again", () => {
  const firefox = { name: null, latency: 0.044, isAdded: true };
  const page = open(DELAYS_FROM_0_1, 0.04);
  page.delays.observe(firefox, 0);
  assert.deepEqual(open(page.saved, 0.04).sent, [-0.004]);
  page.delays.applyServerDelay(0.04);
  assert.deepEqual(page.sent, [-0.004, -0.004]);
});

test("no delay from version 0.1, or one that has been replaced, is not converted", () => {
  const firefox = { latency: 0.044, isAdded: true };
  assert.equal(open(DELAYS_FROM_0_1, 0).play(firefox), 0);
  const page = open(DELAYS_FROM_0_1, 0.04);
  page.delays.applyServerDelay(0.1);
  assert.equal(page.play(firefox), 0.1);
});

test("only eight outputs are kept", () => {
  const page = open(NO_DELAYS, 0);
  for (let index = 1; index <= 12; index++) {
    page.play({ name: `Output ${index}`, latency: 0.05 });
    page.delays.applyServerDelay(index / 100);
  }
  assert.deepEqual(
    page.saved.outputs.map(({ delay }) => Math.round(100 * delay)),
    [12, 11, 10, 9, 8, 7, 6, 5],
  );
});

test("storage shows which version last ran, and damage loses only the outputs", () => {
  const load = (values) => loadDelays({ get: (name) => values[name] ?? null });
  assert.equal(load({}), NO_DELAYS);
  assert.equal(load({ delay: "0.04" }), DELAYS_FROM_0_1);
  for (const outputs of ["", "null", "{}", "[1"]) assert.equal(load({ outputs }), NO_DELAYS);
});

test("a kept latency holds when the first report comes after the sound has started", () => {
  const tuned = open(NO_DELAYS, 0.06);
  tuned.play({ latency: 0.04, isAdded: true });
  const page = open(tuned.saved, 0.06);
  page.play({ latency: 0.02, isAdded: true, isProvisional: true });
  assert.ok(Math.abs(page.delays.advance - 0.1) < 1e-9);
  page.play({ latency: 0.035, isAdded: true }, 0.05);
  assert.ok(Math.abs(page.delays.advance - 0.1) < 1e-9);
});

test("a delay from version 0.1 waits for the browser's report, and sounds right meanwhile", () => {
  const page = open(DELAYS_FROM_0_1, 0.25);
  page.play({ latency: 0.02, isAdded: true, isProvisional: true });
  assert.equal(page.delays.advance, 0.25);
  assert.equal(page.play({ latency: 0.16, isAdded: true }), 0.09);
  assert.equal(open(page.saved, 0.09).play({ latency: 0.04, isAdded: true }), 0);
});

test("a named output keeps its delay whatever latency it reports", () => {
  const page = open(NO_DELAYS, 0.12);
  page.play({ name: "Speakers", latency: 0.04 });
  assert.equal(open(page.saved, 0.12).play({ name: "Speakers", latency: 0.15 }), 0.12);
});

test("a silent tab of the same device does not disturb the outputs", () => {
  const storage = { saved: NO_DELAYS };
  const [playing, silent] = [open(null, 0, storage), open(null, 0, storage)];
  playing.play({ latency: 0.05 });
  for (const page of [silent, playing, silent]) page.delays.applyServerDelay(0.01);
  silent.delays.applyServerDelay(playing.play({ latency: 0.2 }));
  assert.equal(open(storage.saved, 0).play({ latency: 0.05 }), 0.01);
});
