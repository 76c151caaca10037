import assert from "node:assert/strict";
import test from "node:test";
import { leadingRequest, summaryOfUpNext, upNextRanges } from "../../Public/js/core/up-next.js";

const requests = {
  total: 2,
  requests: [{ id: "upload", needsApproval: true }, { id: "request" }],
};
const party = (chosen) => ({
  queue: { total: 3, chosen, entries: ["a", "b", "c"].map((id) => ({ id })) },
  requests,
});

test("requests come after what people queued, and before autoplay's picks", () => {
  const ids = summaryOfUpNext(party(1), 4).map(({ id }) => id);
  assert.deepEqual(ids, ["a", "upload", "request", "b"]);
  assert.deepEqual(
    summaryOfUpNext(party(3), 2).map(({ id }) => id),
    ["a", "upload"],
  );
  assert.deepEqual(upNextRanges(party(1), 2, 2), {
    total: 5,
    parts: [
      { list: "requests", range: [1, 2] },
      { list: "entries", range: [1, 2] },
    ],
  });
});

test("a request leads only if it will play by itself", () => {
  const leader = (chosen, autoplay) => leadingRequest(party(chosen), { options: { autoplay } })?.id;
  assert.deepEqual(
    [leader(0, true), leader(1, true), leader(0, false)],
    ["request", undefined, undefined],
  );
});
