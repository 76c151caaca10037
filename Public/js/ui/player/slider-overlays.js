import { seekableRange } from "../../core/live.js";
import { clamp } from "../../core/statistics.js";
import { levelOf } from "../../core/waveform.js";
import { create, element } from "../dom.js";
import { svgElement } from "../icons.js";
import { watch } from "../watch.js";

/** @import { TuttiClient } from "../../client.js" */
/** @import { Waveform } from "../../core/waveform.js" */
/** @import { Track } from "../../wire/messages.js" */

const BARS = 72;
/** A live waveform is loaded again when it has grown by a bar, and at most this often, in seconds. */
const MIN_LIVE_INTERVAL = 2;
/** More marks than this would only shade the slider. */
const MAX_CHAPTER_MARKS = 100;

/**
 * What the slider shows besides the position: the waveform, chapters, and other people's scrubs.
 * @param {TuttiClient} client
 * @param {import("../../net/track-details.js").TrackDetailsCache} trackDetails
 */
export function mountSliderOverlays(client, trackDetails) {
  const wave = element("wave", HTMLElement);
  const chapters = element("chapter-marks", HTMLElement);
  const scrubs = element("scrub-marks", HTMLElement);
  /** @type {Track | null | undefined} */
  let shown;
  let signature = "";
  /** The server time at which a live waveform is out of date. */
  let staleAt = Infinity;

  /**
   * @param {number} position
   * @param {(Node | string)[]} children
   */
  function mark(position, children) {
    const marker = create("span", {}, children);
    const { start, end } = seekableRange(client) ?? { start: 0, end: Infinity };
    marker.style.setProperty("--at", String(clamp((position - start) / (end - start), 0, 1)));
    return marker;
  }

  watch(client, ["tally"], () => {
    const others = client.party.tally?.scrubs.filter(({ by }) => by.id !== client.me?.id) ?? [];
    scrubs.replaceChildren(
      ...others.map(({ by, position }) => mark(position, [create("bdi", {}, [by.name])])),
    );
  });

  /** @param {Track} track */
  async function growWaveform(track) {
    const { start, end } = seekableRange(client) ?? { start: 0, end: 0 };
    staleAt = client.serverTime + Math.max((end - start) / BARS, MIN_LIVE_INTERVAL);
    const waveform = await trackDetails.overview(track);
    if (shown?.id === track.id) wave.replaceChildren(bars(waveform), bars(waveform));
  }

  return async (/** @type {Track | null} */ track) => {
    if (track?.live && client.serverTime > staleAt) growWaveform(track);
    if (track === shown) return;
    shown = track;
    const wanted = [
      track?.live ? track.id : track?.waveform,
      track?.analysed,
      track?.duration,
    ].join();
    if (wanted === signature) return;
    signature = wanted;
    wave.replaceChildren(bars(null), bars(null));
    chapters.replaceChildren();
    staleAt = 0;
    if (!track || track.live) return;
    const [waveform, details] = await Promise.all([
      trackDetails.overview(track),
      trackDetails.details(track),
    ]);
    if (signature !== wanted) return;
    wave.replaceChildren(bars(waveform), bars(waveform));
    const starts =
      details?.chapters.filter(({ start }) => start > 0 && start < (track.duration ?? 0)) ?? [];
    if (starts.length <= MAX_CHAPTER_MARKS)
      chapters.replaceChildren(...starts.map(({ start }) => mark(start, [])));
  };
}

/** @param {Waveform | null} waveform Null gives a plain line. */
function bars(waveform) {
  const { from, to } = waveform ?? { from: 0, to: 0 };
  const span = (to - from) / BARS;
  const levels = Array.from(
    { length: BARS },
    (_, bar) => levelOf(waveform, from + bar * span, from + (bar + 1) * span) ?? 0,
  );
  const loudest = Math.max(...levels, 0.01);
  const strokes = levels.map((level, bar) => {
    const half = Math.max((14 * level) / loudest, 1).toFixed(1);
    return `M${bar + 0.2} -${half}h0.6V${half}h-0.6z`;
  });
  const svg = svgElement(`0 -16 ${BARS} 32`, waveform ? strokes.join("") : `M0 -2H${BARS}V2H0z`);
  svg.setAttribute("preserveAspectRatio", "none");
  return svg;
}
