import { sum } from "./statistics.js";

/** @typedef {{ from: number, to: number, peaks: number[] }} Waveform */

/**
 * How loud a stretch is, from 0 to 1, or null outside the waveform. This takes the mean of the
 * peaks, because in most music the highest peak is the same everywhere.
 * @param {Waveform | null} waveform
 * @param {number} start
 * @param {number} end
 */
export function levelOf(waveform, start, end) {
  if (!waveform?.peaks.length || end <= waveform.from || start >= waveform.to) return null;
  const { from, to, peaks } = waveform;
  const placeOf = (/** @type {number} */ time) =>
    (Math.max(time - from, 0) / (to - from)) * peaks.length;
  const part = peaks.slice(Math.floor(placeOf(start)), Math.ceil(placeOf(end)));
  return sum(part) / (255 * part.length || 1);
}

/**
 * The chapter that holds a position.
 * @template {{ start: number }} Chapter
 * @param {Chapter[]} chapters
 * @param {number} position
 */
export function chapterAt(chapters, position) {
  return chapters.filter(({ start }) => start <= position).at(-1);
}
