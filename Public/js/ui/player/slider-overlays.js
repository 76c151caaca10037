import { levelOf } from "../../core/waveform.js";
import { create, element } from "../dom.js";
import { svgElement } from "../icons.js";
import { watch } from "../watch.js";

/** @import { TuttiClient } from "../../client.js" */
/** @import { Waveform } from "../../core/waveform.js" */
/** @import { Track } from "../../wire/messages.js" */

const BARS = 72;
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

  /**
   * @param {number} position
   * @param {(Node | string)[]} children
   */
  function mark(position, children) {
    const marker = create("span", {}, children);
    marker.style.setProperty("--at", String(Math.min(position / (shown?.duration || Infinity), 1)));
    return marker;
  }

  watch(client, ["tally"], () => {
    const others = client.party.tally?.scrubs.filter(({ by }) => by.id !== client.me?.id) ?? [];
    scrubs.replaceChildren(
      ...others.map(({ by, position }) => mark(position, [create("bdi", {}, [by.name])])),
    );
  });

  return async (/** @type {Track | null} */ track) => {
    if (track === shown) return;
    shown = track;
    const wanted = [track?.waveform, track?.analysed, track?.duration].join();
    if (wanted === signature) return;
    signature = wanted;
    wave.replaceChildren(bars(null), bars(null));
    chapters.replaceChildren();
    if (!track) return;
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
  const span = (waveform?.to ?? 0) / BARS;
  const levels = Array.from(
    { length: BARS },
    (_, bar) => levelOf(waveform, bar * span, (bar + 1) * span) ?? 0,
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
