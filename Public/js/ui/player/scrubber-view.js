import { formatExactTime, formatTime } from "../../core/format.js";
import { t } from "../../core/language.js";
import { chapterAt, levelOf } from "../../core/waveform.js";
import { clearCanvas } from "../canvas.js";
import { coverElement } from "../cover.js";
import { element, setAttribute, setText } from "../dom.js";
import { COVER_PIXELS } from "./card.js";

/** @import { Scrub } from "../../core/scrub.js" */
/** @import { Waveform } from "../../core/waveform.js" */
/** @import { Chapter, Track } from "../../wire/messages.js" */

/**
 * @typedef {object} Scene
 * @property {Scrub} scrub
 * @property {Track} track
 * @property {Chapter[]} chapters
 * @property {Waveform | null} overview
 * @property {Waveform | null} closeUp
 */

const BAR_PITCH = 3;
const PICTURE_PIXELS = 192;
/** The close-up covers this many pixels of the timeline, up to `MAX_PREVIEW_SECONDS`. */
const PREVIEW_PIXELS = 200;
const MAX_PREVIEW_SECONDS = 120;

/** @param {Scrub} scrub */
export function previewSeconds(scrub) {
  return Math.min(PREVIEW_PIXELS * scrub.secondsPerPixel, MAX_PREVIEW_SECONDS);
}

/**
 * @param {import("../../net/api.js").Api} api
 * @param {Scene} scene
 */
export function drawScrubber(api, scene) {
  const { scrub, track, chapters } = scene;
  const chapter = chapterAt(chapters, scrub.position);
  const picture = element("scrub-picture", HTMLElement);
  const signature = `${track.id} ${chapter?.picture}`;
  if (picture.dataset.signature !== signature) {
    picture.dataset.signature = signature;
    picture.replaceChildren(
      chapter?.picture
        ? coverElement(api, { ...track, cover: chapter.picture }, PICTURE_PIXELS)
        : coverElement(api, track, COVER_PIXELS),
    );
  }
  const time = formatExactTime(scrub.position);
  setText(element("scrub-chapter", HTMLElement), chapter?.title || track.title);
  setText(element("scrub-time", HTMLElement), time);
  setText(
    element("scrub-hint", HTMLElement),
    scrub.isAtOrigin ? t("At the dot, nothing changes") : t("The room will go here"),
  );
  const timeline = element("timeline", HTMLCanvasElement);
  setAttribute(timeline, "aria-valuemin", scrub.start);
  setAttribute(timeline, "aria-valuemax", scrub.end);
  setAttribute(timeline, "aria-valuenow", scrub.position);
  setAttribute(timeline, "aria-valuetext", [time, chapter?.title].filter(Boolean).join(", "));
  drawTimeline(timeline, scene);
  drawCloseUp(element("scrub-wave", HTMLCanvasElement), scene);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Scene} scene
 */
function drawTimeline(canvas, { scrub, chapters }) {
  const { context, width, height, colour } = clearCanvas(canvas);
  const line = height / 2 - 8;
  const centre = width / 2;
  const start = Math.max(scrub.pixelOf(scrub.start), 0);
  const end = Math.min(scrub.pixelOf(scrub.end), width);
  context.fillStyle = colour("muted");
  context.font = "12px system-ui, sans-serif";
  context.textAlign = "center";
  for (const { time, isMajor } of scrub.ticks) {
    const x = scrub.pixelOf(time);
    context.fillRect(x - 0.5, line + 8, 1, isMajor ? 12 : 5);
    if (isMajor) context.fillText(formatTime(time), x, line + 34);
  }
  for (const chapter of chapters)
    context.fillRect(scrub.pixelOf(chapter.start) - 1, line - 12, 2, 7);
  context.fillStyle = colour("edge");
  context.fillRect(centre, line - 2, end - centre, 4);
  context.fillStyle = colour("accent");
  context.fillRect(start, line - 2, centre - start, 4);
  context.fillRect(centre - 1, 0, 2, line + 20);
  context.fillStyle = colour("text");
  context.beginPath();
  context.arc(scrub.pixelOf(scrub.origin), line, scrub.isAtOrigin ? 8 : 5, 0, 2 * Math.PI);
  context.fill();
}

/**
 * Each bar comes from the finest data that covers its own time, so nothing shown is ever stale.
 * @param {HTMLCanvasElement} canvas
 * @param {Scene} scene
 */
function drawCloseUp(canvas, { scrub, overview, closeUp }) {
  const { context, width, height, colour } = clearCanvas(canvas);
  const past = colour("accent");
  const future = colour("edge");
  const step = (previewSeconds(scrub) * BAR_PITCH) / width;
  const loudest = Math.max(...(overview?.peaks ?? []), 1) / 255;
  const reach = Math.ceil(width / BAR_PITCH / 2) + 1;
  const middle = Math.floor(scrub.position / step);
  for (
    let bar = Math.max(middle - reach, Math.floor(scrub.start / step));
    bar <= middle + reach && bar * step < scrub.end;
    bar++
  ) {
    const start = bar * step;
    const end = (bar + 1) * step;
    const level = levelOf(closeUp, start, end) ?? levelOf(overview, start, end) ?? 0;
    const barHeight = Math.max(Math.min(level / loudest, 1) * height, 2);
    context.fillStyle = start < scrub.position ? past : future;
    context.fillRect(
      width / 2 + ((start - scrub.position) / step) * BAR_PITCH,
      (height - barHeight) / 2,
      BAR_PITCH - 1,
      barHeight,
    );
  }
}
