import assert from "node:assert/strict";
import test from "node:test";
import { NO_DELAYS, OutputDelays, VERSION_1_DELAYS } from "../../Public/js/core/output-delays.js";
import { loadDelays } from "../../Public/js/net/saved-delays.js";

/** A page, and a server that echoes what it is sent. */
function open(saved, serverDelay) {
  const page = { sent: [], time: 0 };
  page.delays = new OutputDelays(saved, {
    save: (state) => Object.assign(page, { saved: structuredClone(state) }),
    send: (delay) => page.sent.push(delay),
  });
  page.delays.adopt(serverDelay);
  page.play = (output, seconds = 2) => {
    for (const end = page.time + seconds; page.time < end; page.time += 0.05)
      page.delays.observe({ name: null, isAdded: false, ...output }, page.time);
    if (page.sent.length > 0) page.delays.adopt(page.sent.at(-1));
    page.sent = [];
    return page.delays.delay;
  };
  return page;
}

test("outputs of one latency are told apart by their names", () => {
  const [speakers, television] = ["Speakers", "TV"].map((name) => ({ name, latency: 0.05 }));
  const page = open(NO_DELAYS, 0);
  page.play(speakers);
  page.delays.adopt(0.004);
  assert.equal(page.play(television), 0);
  page.delays.adopt(0.12);
  assert.equal(page.play(speakers), 0.004);
  assert.equal(open(page.saved, 0.004).play(television), 0.12);
});

test("an output keeps its delay when the browser begins or ceases to name it", () => {
  const page = open(NO_DELAYS, 0.2);
  assert.equal(page.play({ latency: 0.05 }), 0.2);
  assert.equal(page.play({ name: "Speakers", latency: 0.05 }), 0.2);
  page.delays.remember();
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
  silent.delays.adopt(0.3);
  assert.equal(open(silent.saved, 0.3).play({ latency: 0.05 }), 0.3);
});

test("a delay from version 0.1 is converted once, whenever the sound first starts", () => {
  const firefox = { latency: 0.044, isAdded: true };
  const silent = open(VERSION_1_DELAYS, 0.04);
  const page = open(silent.saved, 0.04);
  assert.equal(page.play(firefox), -0.004);
  assert.equal(open(page.saved, -0.004).play(firefox), -0.004);
});

test("a conversion that never reached the server is sent again", () => {
  const firefox = { name: null, latency: 0.044, isAdded: true };
  const page = open(VERSION_1_DELAYS, 0.04);
  page.delays.observe(firefox, 0);
  const again = open(page.saved, 0.04);
  again.delays.observe(firefox, 0);
  assert.deepEqual(again.sent, [-0.004]);
});

test("no delay from version 0.1, or one that has been replaced, is not converted", () => {
  const firefox = { latency: 0.044, isAdded: true };
  assert.equal(open(VERSION_1_DELAYS, 0).play(firefox), 0);
  const page = open(VERSION_1_DELAYS, 0.04);
  page.delays.adopt(0.1);
  assert.equal(page.play(firefox), 0.1);
});

test("only eight outputs are kept", () => {
  const page = open(NO_DELAYS, 0);
  for (let index = 1; index <= 12; index++) {
    page.play({ name: `Output ${index}`, latency: 0.05 });
    page.delays.adopt(index / 100);
  }
  assert.deepEqual(
    page.saved.outputs.map(({ delay }) => Math.round(100 * delay)),
    [12, 11, 10, 9, 8, 7, 6, 5],
  );
});

test("storage shows which version last ran, and damage loses only the outputs", () => {
  const load = (values) => loadDelays({ get: (name) => values[name] ?? null });
  assert.equal(load({}), NO_DELAYS);
  assert.equal(load({ delay: "0.04" }), VERSION_1_DELAYS);
  for (const outputs of ["", "null", "{}", "[1"]) assert.equal(load({ outputs }), NO_DELAYS);
});

test("a kept latency holds when the first report comes after the sound has started", () => {
  const tuned = open(NO_DELAYS, 0.06);
  tuned.play({ latency: 0.04, isAdded: true });
  const page = open(tuned.saved, 0.06);
  page.play({ latency: 0.02, isAdded: true, isAssumed: true });
  page.play({ latency: 0.035, isAdded: true }, 0.05);
  assert.ok(Math.abs(page.delays.advance - 0.1) < 1e-9);
});
