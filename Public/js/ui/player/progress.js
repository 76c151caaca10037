import { formatRemaining, formatTime } from "../../core/format.js";
import { t } from "../../core/language.js";
import { secondsBehind, seekableRange } from "../../core/live.js";
import { clamp } from "../../core/statistics.js";
import { hasEstimatedDuration } from "../../core/timeline.js";
import { element, setAttribute, setFilled, setText } from "../dom.js";

/** @import { TuttiClient } from "../../client.js" */
/** @import { Range } from "../../core/live.js" */
/** @import { Moment } from "../../core/timeline.js" */

/** @typedef {{ entry: number | null, range: Range, position: number, pointer: number | null }} Hold */

/** The slider moves a pixel or more at a time, from once to this many times a second. */
const MAX_STEPS_PER_SECOND = 4;

/** @type {Record<string, number>} */
const SECONDS_PER_KEY = {
  ArrowLeft: -5,
  ArrowDown: -5,
  ArrowRight: 5,
  ArrowUp: 5,
  PageDown: -60,
  PageUp: 60,
};

/**
 * The slider, and the elapsed and remaining time. Keys and screen readers operate the input.
 * Pointers operate its frame, because iOS moves an input only by its thumb.
 * @param {TuttiClient} client
 * @param {() => void} redraw
 */
export function mountProgress(client, redraw) {
  const frame = element("slider", HTMLElement);
  const input = element("progress", HTMLInputElement);
  const live = element("live-scrub", HTMLInputElement);
  const elapsed = element("elapsed", HTMLElement);
  const remaining = element("remaining", HTMLElement);
  /**
   * Set from the user's touch until the server has answered. The slider then shows the user's
   * position.
   * @type {Hold | null}
   */
  let hold = null;
  /** Says what has been painted. A paint lays the page out, so none is done in vain. */
  let drawn = "";
  let width = 0;
  new ResizeObserver(([{ contentRect }]) => {
    width = contentRect.width;
  }).observe(frame);

  /** @param {number | null} pointer */
  function startHold(pointer) {
    const { entry = null, position = 0 } = client.moment ?? {};
    hold = { entry, range: seekableRange(client) ?? { start: 0, end: 0 }, position, pointer };
    return hold;
  }

  /** @param {Hold} held */
  async function seek(held) {
    // A place in a track that has ended meanwhile means nothing in the next.
    if (held.entry === client.moment?.entry)
      await client.send({ type: "seek", position: held.position });
    if (hold === held && held.pointer === null) endHold();
  }

  function endHold() {
    hold = null;
    frame.classList.remove("held");
    redraw();
  }

  /** @param {PointerEvent} event */
  function follow(event) {
    if (event.pointerId !== hold?.pointer) return;
    const { left, width } = frame.getBoundingClientRect();
    const { start, end } = hold.range;
    hold.position = start + (end - start) * clamp((event.clientX - left) / width, 0, 1);
    if (live.checked) seek({ ...hold });
    redraw();
  }

  frame.onpointerdown = (event) => {
    if (input.disabled || !event.isPrimary || event.button !== 0) return;
    frame.setPointerCapture(event.pointerId);
    frame.classList.add("held");
    startHold(event.pointerId);
    follow(event);
  };
  frame.onpointermove = follow;
  frame.onpointerup = (event) => {
    if (event.pointerId !== hold?.pointer) return;
    hold.pointer = null;
    frame.classList.remove("held");
    seek(hold);
  };
  frame.onpointercancel = (event) => {
    if (event.pointerId === hold?.pointer) endHold();
  };
  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && hold && hold.pointer !== null) endHold();
  });
  input.oninput = () => {
    const held = startHold(null);
    held.position = input.valueAsNumber;
    seek(held);
  };
  input.onkeydown = (event) => {
    if (!(event.key in SECONDS_PER_KEY)) return;
    event.preventDefault();
    client.send({ type: "seek", by: SECONDS_PER_KEY[event.key] });
  };
  live.checked = client.store.get("liveScrub") === "true";
  live.onchange = () => client.store.set("liveScrub", String(live.checked));

  return (/** @type {Moment} */ moment) => {
    const range = hold?.range ?? seekableRange(client);
    const { start = 0, end = null } = range ?? {};
    const position = hold?.position ?? moment.position;
    input.toggleAttribute("disabled", !client.canControl || !end);
    const length = (end ?? 0) - start;
    const pixelsPerSecond = length > 0 ? width / length : 0;
    const steps = clamp(Math.floor(pixelsPerSecond), 1, MAX_STEPS_PER_SECOND);
    const step = Math.floor(position * steps);
    const untilNextStep = (step + 1) / steps - position;
    const isMoving = moment.playing && !hold;
    // A live item's range moves all the time.
    const place = isMoving ? [step, moment.track?.live ? null : end] : [position, start, end];
    const signature = JSON.stringify([moment.track?.id, isMoving, steps, place]);
    if (signature === drawn) return untilNextStep;
    drawn = signature;
    setAttribute(input, "min", start);
    setAttribute(input, "max", end ?? 0);
    input.valueAsNumber = position;
    setFilled(frame, position - start, length);
    setText(elapsed, formatTime(moment.track ? position : null));
    setText(remaining, remainingText({ ...moment, position }, range));
    setAttribute(
      input,
      "aria-valuetext",
      end === null
        ? t("{time} of an unknown length", { time: elapsed.textContent })
        : t("{time} of {length}", { time: elapsed.textContent, length: formatTime(end) }),
    );
    return untilNextStep;
  };
}

/**
 * @param {Moment} moment
 * @param {Range | null} range
 */
export function remainingText(moment, range) {
  if (moment.track?.live && secondsBehind(moment, range) === 0) return t("Live");
  const prefix = range && hasEstimatedDuration(moment.track) ? "≈ " : "";
  return prefix + formatRemaining(moment.position, range?.end);
}
