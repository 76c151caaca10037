import assert from "node:assert/strict";
import test from "node:test";
import { albumRows, splitTitle } from "../../Public/js/core/titles.js";

test("a long title keeps the ending that tells it apart, and no other", () => {
  for (const [title, ending] of [
    ["Symphony No. 5 in C minor, Op. 67: III. Scherzo: Allegro", "III. Scherzo: Allegro"],
    ["Cello Suite No. 1 in G major - II. Allemande", "II. Allemande"],
    ["The Magic Flute, K. 620, Act 2: Der Hölle Rache", "Der Hölle Rache"],
    ["The history of the harbour (Part 12)", "(Part 12)"],
    ["The history of the harbour, Chapter IV", "Chapter IV"],
    ["A rather long song's name (2011 Remaster)"],
    ["A rather long song's name - Remastered 2011"],
    ["Short: Part 1"],
  ]) {
    const parts = splitTitle(title);
    assert.deepEqual([parts.join(""), parts[1]], [title, ending ?? title]);
  }
});

test("an album has a heading for each disc, side and work", () => {
  const shown = (tracks) =>
    albumRows(tracks.map(([title, disc, side = null]) => ({ title, disc, side }))).map(
      (row) => row.title ?? `# ${row.heading}`,
    );
  assert.deepEqual(
    shown([
      ["Alone: A Song", 1],
      ["Other", null],
    ]),
    ["Alone: A Song", "Other"],
  );
  assert.deepEqual(
    shown([
      ["One", 1, "A"],
      ["Two", 1, "B"],
    ]),
    ["# Side A", "One", "# Side B", "Two"],
  );
  assert.deepEqual(
    shown([
      ["Mass: Kyrie", 1],
      ["Mass: Gloria", 1],
      ["Mass: Credo", 2],
      ["Suite - I. Air", 2],
      ["Suite - II. Jig", 2],
    ]),
    [
      "# Disc 1 · Mass",
      "Kyrie",
      "Gloria",
      "# Disc 2 · Mass",
      "Credo",
      "# Suite",
      "I. Air",
      "II. Jig",
    ],
  );
});
