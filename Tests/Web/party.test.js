import assert from "node:assert/strict";
import test from "node:test";
import { PagedRows } from "../../Public/js/core/paged-rows.js";
import { Party } from "../../Public/js/core/party.js";
import { canModerate, rightsOf } from "../../Public/js/core/rights.js";
import { Throttle } from "../../Public/js/net/throttle.js";
import { examples } from "./examples.js";

const { server } = examples;
const settled = () => new Promise((done) => setTimeout(done));

test("the party's examples are kept, and chat is bounded", () => {
  const party = new Party();
  for (const name of ["tally", "queue", "requests", "votes", "chat"]) party.receive(server[name]);
  assert.deepEqual(
    [party.queue.total, party.votes.requests, party.chat[0].text],
    [1, [1], "Hello"],
  );
  for (let id = 2; id <= 300; id++)
    party.receive({ type: "chat", messages: [{ id }], replaces: false });
  assert.deepEqual([party.chat.length, party.chat[0].id], [200, 101]);
  party.receive(server.chat);
  assert.equal(party.chat.length, 1);
});

test("rights follow the role, the mode, the turn and a mute", () => {
  const controls = (member, options, turn = null) =>
    rightsOf(
      { ...server.you.member, ...member },
      { ...server.state, turn, options: { ...server.state.options, ...options } },
    ).canControl;
  assert.deepEqual(
    [
      controls({ role: "listener" }, {}),
      controls({ role: "listener" }, { mode: "everyone" }),
      controls({ role: "listener", muted: true }, { mode: "everyone" }),
      controls({}, { mode: "line" }, 1),
      controls({}, { mode: "line" }, 2),
      controls({ role: "host" }, { mode: "line" }, 2),
    ],
    [false, true, false, true, false, true],
  );
  const [owner, promoted] = ["host", "listener"].map((link) => ({ role: "host", link }));
  assert.deepEqual([canModerate(owner, promoted), canModerate(promoted, owner)], [true, false]);
});

test("a fling through two long lists loads only where it stops", async () => {
  const asked = [];
  const section = (name, total) => async (offset, limit) => {
    asked.push(name + offset);
    return {
      total,
      rows: Array.from(
        { length: Math.min(limit, total - offset) },
        (_, step) => name + (offset + step),
      ),
    };
  };
  const rows = new PagedRows([section("a", 3), section("b", 50_000)], 100, () => {});
  rows.want(0, 0);
  await settled();
  assert.deepEqual([rows.count, rows.at(2), rows.at(3)], [50_003, "a2", "b0"]);
  for (let first = 1000; first <= 40_000; first += 1000) rows.want(first + 10, first + 30);
  await settled();
  assert.deepEqual([asked, rows.at(40_013)], [["a0", "b0", "b1000", "b40000"], "b40010"]);
});

test("a page that fails is not asked for again until a refresh", async () => {
  let calls = 0;
  const rows = new PagedRows(
    [async () => (++calls === 1 ? Promise.reject(new Error("No")) : { total: 1, rows: ["a"] })],
    10,
    () => rows.want(0, 1),
  );
  rows.want(0, 1);
  await settled();
  assert.deepEqual([calls, rows.error.message], [1, "No"]);
  rows.refresh();
  await settled();
  assert.equal(rows.at(0), "a");
});

test("a throttle sends the first and the last, and drops what went stale between", async () => {
  const sent = [];
  const throttle = new Throttle(1, (value) => sent.push(value));
  await Promise.all([1, 2, 3, 4].map((value) => throttle.push(value)));
  assert.deepEqual([sent, throttle.isBusy], [[1, 4], false]);
});
