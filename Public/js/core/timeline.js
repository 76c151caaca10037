import { clamp } from "./statistics.js";

/** @import { State, Track } from "../wire/messages.js" */

/** @typedef {{ track: Track | null, entry: number | null, position: number, playing: boolean }} Moment */

/**
 * The track and position to show at a server time. During a seek this is the seek's target, so that
 * a slider does not snap back.
 * @param {State} state
 * @param {number} time
 * @returns {Moment}
 */
export function momentAt(state, time) {
  const { track, entry, position, playing } = state;
  if (state.seeking || time <= state.at) return { track, entry, position, playing };
  const segment = segmentAt(state, time);
  const reached = segment.position + (time - segment.start) * segment.rate;
  return {
    track: segment.track,
    entry: segment.entry,
    position: clamp(
      reached,
      0,
      hasEstimatedDuration(segment.track) ? Infinity : (segment.track?.duration ?? Infinity),
    ),
    playing: segment.rate > 0,
  };
}

/**
 * Seconds of the track that pass in each second of server time.
 * @param {State} state
 * @param {number} time
 */
export function rateAt(state, time) {
  return segmentAt(state, time).rate;
}

/**
 * The server time of the next splice or track change, or Infinity.
 * @param {State} state
 * @param {number} time
 */
export function nextSegmentStart(state, time) {
  return state.timeline.find((each) => each.start > time)?.start ?? Infinity;
}

/**
 * @param {State} state
 * @param {number} time
 */
function segmentAt({ timeline }, time) {
  return timeline.filter((each) => each.start <= time).at(-1) ?? timeline[0];
}

/**
 * Whether a track's duration is only what its feed claims. The audio may well be longer.
 * @param {Track | null} track
 */
export function hasEstimatedDuration(track) {
  return Boolean(track?.podcast) && !track?.analysed;
}

/**
 * The factor on a room's volume at a server time.
 * @param {import("../wire/messages.js").Fade | null | undefined} fade
 * @param {number} time
 */
export function fadeLevel(fade, time) {
  if (!fade) return 1;
  if (time >= fade.end) return fade.to;
  return (
    fade.from + (fade.to - fade.from) * clamp((time - fade.start) / (fade.end - fade.start), 0, 1)
  );
}
