import assert from "node:assert/strict";
import test from "node:test";
import { momentAt } from "../../Public/js/core/timeline.js";
import { Connection } from "../../Public/js/net/connection.js";
import { parseAudioMessage } from "../../Public/js/wire/audio-message.js";
import { examples } from "./examples.js";

const { client, server, audio } = examples;

function connect(context) {
  const sockets = [];
  globalThis.WebSocket = class {
    sent = [];
    constructor() {
      sockets.push(this);
    }
    send(text) {
      this.sent.push(JSON.parse(text));
    }
    close() {}
  };
  const { key, name, codecs } = client.hello;
  const connection = new Connection("ws://tutti.test", {
    hello: () => ({ key, name, codecs }),
    lead: () => 8.2,
    onMessage() {},
    onAudio() {},
    onStatus() {},
  });
  context.after(() => connection.close());
  connection.open();
  const [socket] = sockets;
  socket.onopen();
  return {
    connection,
    socket,
    sockets,
    deliver: (message) => socket.onmessage({ data: JSON.stringify(message) }),
  };
}

test("the audio example parses", () => {
  const { bytes, ...expected } = audio;
  const message = parseAudioMessage(
    new Uint8Array(Buffer.from(bytes.replaceAll(" ", ""), "hex")).buffer,
  );
  const packets = message.packets.map((packet) => [...packet]);
  assert.deepEqual({ ...message, packets }, { ...expected, isVoice: false });
});

test("the state example gives the position at any time", () => {
  const at = (time) => {
    const { entry, position } = momentAt(server.state, time);
    return [entry, Number(position.toFixed(6))];
  };
  assert.deepEqual(at(10), [1, 0]);
  assert.deepEqual(at(server.position.at), [1, server.position.position]);
  assert.deepEqual(at(15.02), [2, 1]);
});

test("a connection sends the examples and reads the answers", async (context) => {
  // The reply arrives as if the link took no time.
  const { sent, received, replied } = server.time;
  context.mock.method(performance, "now", () => 1000 * (sent + replied - received));
  const { connection, socket, deliver } = connect(context);
  deliver(server.welcome);
  const result = connection.submit({ type: "seek", position: 12.5 });
  const [hello, probe, seek] = socket.sent;
  assert.deepEqual(hello, client.hello);
  assert.deepEqual({ ...probe, sent: client.time.sent }, client.time);
  assert.deepEqual({ ...seek, id: client.seek.id }, client.seek);
  deliver({ ...server.applied, id: seek.id });
  assert.equal((await result).outcome, "applied");
  deliver(server.time);
  assert.ok(Math.abs(connection.clock.serverTime(sent) - received) < 1e-6);
});

test("a refused key is not tried again, and leaves no intent waiting", async (context) => {
  const { connection, socket, deliver } = connect(context);
  deliver(server.error);
  socket.onclose();
  assert.equal(connection.status, "refused");
  assert.equal((await connection.submit({ type: "play" })).outcome, "expired");
});

test("a socket that always takes 10 s to open is waited for in the end", (context) => {
  let now = 0;
  context.mock.method(performance, "now", () => now);
  // A connection that is not open has one timer at a time.
  let timer;
  context.mock.method(globalThis, "setTimeout", (action, delay) => {
    timer = { action, due: now + delay };
  });
  const { sockets } = connect(context);
  for (let [count, age] = [1, 0]; age < 10_000; now += 100) {
    assert.ok(now < 30_000, "every socket was given up");
    if (now >= timer.due) timer.action();
    age = sockets.length === count ? age + 100 : 0;
    count = sockets.length;
  }
  assert.ok(sockets.length > 1, "the first try is still given up soon");
});
