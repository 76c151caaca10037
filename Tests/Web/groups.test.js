import assert from "node:assert/strict";
import { test } from "node:test";
import { describeDays } from "../../Public/js/core/alarms.js";
import {
  groupsOf,
  hasRoomNamed,
  stepsToEverywhere,
  stepsToLeave,
} from "../../Public/js/core/groups.js";
import { fadeLevel } from "../../Public/js/core/timeline.js";

const room = (id, leader, fields) => ({
  id,
  name: id,
  leader: leader && { id: leader },
  mayGroup: true,
  track: {},
  ...fields,
});
const ROOMS = [
  room("a", "c"),
  room("b", "unlisted"),
  room("c"),
  room("d"),
  room("open", null, { mayGroup: false }),
];
const brief = (steps) => steps.map(([{ id }, intent]) => [id, ...Object.values(intent)]);

test("a group is listed once, with its leader first", () => {
  const groups = groupsOf(ROOMS).map((group) => group.map(({ id }) => id));
  assert.deepEqual(groups, [["b"], ["c", "a"], ["d"], ["open"]]);
});

test("everywhere adds the rooms that may be grouped to the leader's group", () => {
  assert.deepEqual(brief(stepsToEverywhere(ROOMS, ROOMS[0])), [
    ["b", "group", "c"],
    ["d", "group", "c"],
  ]);
});

test("a leader that leaves hands its music on, or with none dissolves the group", () => {
  assert.deepEqual(brief(stepsToLeave(ROOMS, ROOMS[2])), [["c", "moveMusic", "a"]]);
  assert.deepEqual(brief(stepsToLeave(ROOMS, { ...ROOMS[2], track: null })), [
    ["c", "group", null],
    ["a", "group", null],
  ]);
});

test("names are alike whatever their case, spaces and Unicode form", () => {
  assert.ok(hasRoomNamed([{ name: "Zoë's room" }], " zoe\u0308's  Room "));
  assert.ok(!hasRoomNamed([{ name: "Zoë's room" }], "Zoe's room"));
});

test("a fade holds its levels outside its span, even one of no length", () => {
  const levels = (fade) => [0, 15, 30].map((time) => fadeLevel(fade, time));
  assert.deepEqual(levels({ start: 10, end: 20, from: 1, to: 0 }), [1, 0.5, 0]);
  assert.deepEqual(levels({ start: 15, end: 15, from: 1, to: 0 }), [1, 0, 0]);
  assert.deepEqual(levels(null), [1, 1, 1]);
});

test("a run of days is shortened", () => {
  const days = [[], ["sat", "sun"], ["mon", "tue", "wed"], ["mon", "wed", "thu"]];
  assert.deepEqual(days.map(describeDays), ["Once", "Sat, Sun", "Mon–Wed", "Mon, Wed, Thu"]);
});
