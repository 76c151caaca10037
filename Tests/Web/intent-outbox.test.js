import assert from "node:assert/strict";
import test from "node:test";
import { IntentOutbox } from "../../Public/js/core/intent-outbox.js";

test("a drag sends at most 20 seeks a second, and always the last", () => {
  const outbox = new IntentOutbox("page");
  const sent = [];
  for (let step = 0; step < 1100; step++) {
    if (step < 1000) outbox.add({ type: "seek", position: step }, step / 1000);
    sent.push(...outbox.takeDue(step / 1000));
  }
  assert.ok(sent.length <= 21, `${sent.length} seeks`);
  assert.equal(sent.at(-1).position, 999);
});

test("what was not answered is sent again under the same id", () => {
  const outbox = new IntentOutbox("page");
  outbox.add({ type: "next" }, 0);
  outbox.add({ type: "pause" }, 0);
  const [next, pause] = outbox.takeDue(0);
  outbox.settle({ id: next.id, outcome: "applied" });
  outbox.resendAll();
  assert.deepEqual(outbox.takeDue(1), [pause]);
});

test("intents made offline neither pile up nor surprise much later", async () => {
  const outbox = new IntentOutbox("page");
  const old = outbox.add({ type: "next" }, 0);
  for (const type of ["play", "pause", "play"]) outbox.add({ type }, 40);
  assert.deepEqual(
    outbox.takeDue(41).map((message) => message.type),
    ["play"],
  );
  assert.equal((await old).outcome, "expired");
});

test("after a restart, what may have been applied is not applied twice", () => {
  const outbox = new IntentOutbox("page");
  outbox.add({ type: "enqueue", tracks: ["sent"] }, 0);
  outbox.add({ type: "seek", position: 9 }, 0);
  outbox.takeDue(0);
  outbox.resendAll();
  outbox.add({ type: "enqueue", tracks: ["unsent"] }, 1);
  outbox.serverRestarted();
  assert.deepEqual(
    outbox.takeDue(2).map((message) => message.position ?? message.tracks[0]),
    [9, "unsent"],
  );
});
