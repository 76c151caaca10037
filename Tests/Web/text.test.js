import assert from "node:assert/strict";
import test from "node:test";
import { formatTime } from "../../Public/js/core/format.js";
import { parseRoomLink } from "../../Public/js/net/room-link.js";

test("times read as people expect", () => {
  const shown = [0, 59.9, 61, 3600, 36_061, -3, Number.NaN, Infinity, null].map(formatTime);
  assert.deepEqual(shown, [
    "0:00",
    "0:59",
    "1:01",
    "1:00:00",
    "10:01:01",
    "0:00",
    "--:--",
    "--:--",
    "--:--",
  ]);
});

test("a link works under any sub-path", () => {
  const { socket, key } = parseRoomLink("https://tutti.test/music/r/abc?from=chat#k%23%zz");
  assert.equal(socket.href, "wss://tutti.test/music/api/rooms/abc/socket");
  assert.equal(key, "k#%zz");
});
