import { t } from "./language.js";

/** @import { State } from "../wire/messages.js" */
/** @import { Moment } from "./timeline.js" */

/** @typedef {{ start: number, end: number }} Range Positions in a track, in seconds. */

/** The server keeps this many seconds of a live item. */
const KEPT_SECONDS = 1800;
/** A room this near a live item's end counts as live. A station's end moves in steps. */
const LIVE_MARGIN = { source: 3, input: 3, station: 15 };

/**
 * The part of the current track that can be played, or null if that is not known.
 * @param {{ state: State | null, moment: Moment | null, serverTime: number }} client
 * @returns {Range | null}
 */
export function seekableRange({ state, moment, serverTime }) {
  const track = moment?.track;
  if (!track?.live) return track?.duration ? { start: 0, end: track.duration } : null;
  if (!state?.live || state.entry !== moment?.entry) return null;
  const { from, to, at, onAir } = state.live;
  const end = Math.max(to + (onAir ? serverTime - at : 0), moment.position);
  return { start: Math.max(from, end - KEPT_SECONDS), end };
}

/**
 * How many seconds the room is behind a live item. It is 0 while the room plays it live.
 * @param {Moment} moment
 * @param {Range | null} range
 */
export function secondsBehind({ track, position, playing }, range) {
  if (!track?.live || !range) return 0;
  const behind = range.end - position;
  return playing && behind < LIVE_MARGIN[track.live] ? 0 : behind;
}

/**
 * Who or what is on the air.
 * @param {State} state
 */
export function describeLive({ track, addedBy, live, waitingFor }) {
  if (live && !live.onAir) return t("Off air. The rest can still be heard");
  if (waitingFor === "source") return t("Waiting for sound…");
  if (track?.live === "station") return t("On the radio");
  if (track?.live === "input") return t("An input is on air");
  return addedBy?.kind === "member"
    ? t("{name} is on air", { name: addedBy.name })
    : t("A DJ is on air");
}
