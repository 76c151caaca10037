import assert from "node:assert/strict";
import { setMaxListeners } from "node:events";
import test from "node:test";
import { TuttiClient } from "../../Public/js/client.js";
import { examples } from "./examples.js";
import { installInertDom } from "./inert-dom.js";

const { server } = examples;

/** Each view's module, and the function that puts it on the page. */
const VIEWS = {
  player: ["player/panel.js", "mountPlayer"],
  queue: ["queue/panel.js", "mountQueue"],
  library: ["library/panel.js", "mountLibrary"],
  quiz: ["quiz/panel.js", "mountQuiz"],
  chat: ["chat.js", "mountChat"],
  members: ["members.js", "mountMembers"],
  options: ["options.js", "mountOptions"],
  reactions: ["reactions.js", "mountReactions"],
  volume: ["volume.js", "mountVolume"],
};

installInertDom();

/** A client whose socket the test writes to. It does not take audio. */
async function connect(context, beforeConnecting = () => {}) {
  context.mock.method(globalThis, "setTimeout", () => {});
  let socket;
  globalThis.WebSocket = class {
    constructor() {
      socket = this;
    }
    send() {}
    close() {}
  };
  const client = new TuttiClient("http://tutti.test/r/ROOM#KEY", { audio: false });
  // Node warns of a leak beyond ten listeners, and a page has more.
  setMaxListeners(100, client);
  await beforeConnecting(client);
  await client.connect();
  const deliver = (message) => socket.onmessage({ data: JSON.stringify(message) });
  deliver(server.welcome);
  deliver(server.state);
  return { client, deliver };
}

/** Mounts the real views. `wokenBy` names those whose subscriptions an action sets off. */
async function openPage(context) {
  const woken = new Set();
  const { client, deliver } = await connect(context, async (client) => {
    const subscribe = client.subscribe.bind(client);
    for (const [name, [file, mount]] of Object.entries(VIEWS)) {
      client.subscribe = (topics) => subscribe(topics, () => woken.add(name));
      const view = await import(`../../Public/js/ui/${file}`);
      view[mount](client);
    }
  });
  function wokenBy(action) {
    woken.clear();
    action();
    return [...woken].sort();
  }
  return { client, deliver, wokenBy };
}

for (const [what, message, views] of [
  // The player includes the TV display, which shows the chat and the queue.
  ["a chat line", server.chat, ["chat", "player"]],
  ["the list of members", server.members, ["members"]],
  ["the queue", server.queue, ["player", "queue"]],
  ["a vote", server.votes, ["library", "queue", "reactions"]],
  ["a clock probe", server.time, ["player", "quiz"]],
  ["a seek", { ...server.state, position: 2 }, ["library", "player", "queue"]],
  ["a new name for the room", { ...server.state, name: "Hall" }, ["options", "player", "queue"]],
  ["a repeated state", server.state, []],
]) {
  test(`${what} wakes ${views.join(", ") || "no view"}`, async (context) => {
    const { deliver, wokenBy } = await openPage(context);
    assert.deepEqual(
      wokenBy(() => deliver(message)),
      views,
    );
  });
}

test("this device's volume wakes only its own view and the player's lights", async (context) => {
  const { client, wokenBy } = await openPage(context);
  assert.deepEqual(
    wokenBy(() => client.setVolume(0.5)),
    ["player", "volume"],
  );
});

test("rights are published when a role or an option changes them, and only then", async (context) => {
  const { client, deliver } = await connect(context);
  const seen = [];
  client.subscribe(["rights"], () => seen.push(client.canControl));
  const { member } = server.you;
  deliver({ type: "you", member: { ...member, name: "Eve" } });
  deliver({ type: "you", member: { ...member, role: "listener" } });
  deliver({ ...server.state, position: 2 });
  deliver({ ...server.state, options: { ...server.state.options, mode: "everyone" } });
  assert.deepEqual(seen, [false, true]);
});

test("a subscriber is called once for a change of several topics, until it leaves", async (context) => {
  const { client, deliver } = await connect(context);
  let calls = 0;
  const unsubscribe = client.subscribe(["playback", "room"], () => calls++);
  deliver({ ...server.state, position: 2, name: "Hall" });
  unsubscribe();
  deliver(server.state);
  assert.equal(calls, 1);
});

test('"change" fires once for each message that a page could show', async (context) => {
  const { client, deliver } = await connect(context);
  let changes = 0;
  client.addEventListener("change", () => changes++);
  const types = [
    "state",
    "you",
    "members",
    "tally",
    "queue",
    "requests",
    "votes",
    "chat",
    "score",
    "time",
  ];
  for (const [index, type] of types.entries()) {
    deliver(server[type]);
    assert.equal(changes, index + 1, type);
  }
});
