/**
 * The last of some timed items to have begun at `position`, or -1.
 * @param {{ start: number | null }[]} items In order of their start.
 * @param {number} position
 */
export function indexAt(items, position) {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((items[middle].start ?? Infinity) <= position) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/**
 * The position at which the next line or word begins, or Infinity.
 * @param {import("../wire/messages.js").Lyrics["lines"]} lines
 * @param {number} position
 */
export function nextStart(lines, position) {
  const line = indexAt(lines, position);
  const words = lines[line]?.words ?? [];
  const word = words[indexAt(words, position) + 1];
  return Math.min(lines[line + 1]?.start ?? Infinity, word?.start ?? Infinity);
}
