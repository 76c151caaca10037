import { t } from "../../core/language.js";
import { clamp } from "../../core/statistics.js";
import { iconButton } from "../dom.js";
import { ROW_HEIGHT } from "./virtual-list.js";

/** The list scrolls while a dragged row is within this many pixels of its edge. */
const EDGE_PIXELS = 56;
/** In pixels a millisecond, with the pointer right at the edge. Beyond the edge it rises to double. */
const EDGE_SPEED = 0.7;
/** A press that has moved less than this does not scroll yet. */
const SLOP = 8;

/** @param {string} title */
export function gripButton(title) {
  const grip = iconButton("grip", t("Move {title}", { title }), () => {});
  grip.classList.add("grip");
  return grip;
}

/**
 * Lets the rows that have a grip be dragged by it. The up and down keys move them too: on the grip, or
 * with Alt anywhere in the row.
 * @param {import("./virtual-list.js").VirtualList<any>} list
 * @param {(from: number, to: number) => void} onMove
 */
export function mountDragging(list, onMove) {
  const { element, scroller } = list;
  /** @type {{ index: number, startY: number, startScroll: number, y: number, time: number } | null} */
  let drag = null;
  const gripOf = (/** @type {Event} */ { target }) =>
    target instanceof Element ? target.closest(".grip") : null;

  /** How far the dragged row has come, without leaving the list. */
  function distance() {
    if (!drag) return 0;
    const { top, bottom } = scroller.getBoundingClientRect();
    // The row stays in view when the pointer leaves the list.
    const y = clamp(
      drag.y,
      Math.min(top + ROW_HEIGHT / 2, drag.startY),
      Math.max(bottom - ROW_HEIGHT / 2, drag.startY),
    );
    const pixels = y - drag.startY + scroller.scrollTop - drag.startScroll;
    return clamp(pixels, -drag.index * ROW_HEIGHT, (list.count - 1 - drag.index) * ROW_HEIGHT);
  }

  /** Moves the dragged row, and makes the rows that it has passed give way. */
  function shiftRows() {
    const pixels = distance();
    const steps = Math.round(pixels / ROW_HEIGHT);
    for (const [index, { item }] of list.drawn) {
      const offset = index - (drag?.index ?? 0);
      const isDragged = drag !== null && offset === 0;
      const isPassed = offset * steps > 0 && Math.abs(offset) <= Math.abs(steps);
      const givenWay = isPassed ? -Math.sign(steps) * ROW_HEIGHT : 0;
      item.style.translate = `0 ${isDragged ? pixels : givenWay}px`;
      item.classList.toggle("dragged", isDragged);
    }
  }

  function scrollAtEdge() {
    if (!drag) return;
    const { top, bottom } = scroller.getBoundingClientRect();
    const depth = (/** @type {number} */ pixels) => clamp(1 + pixels / EDGE_PIXELS, 0, 2);
    const speed = EDGE_SPEED * (depth(drag.y - bottom) - depth(top - drag.y));
    const now = performance.now();
    if (Math.abs(drag.y - drag.startY) > SLOP) scroller.scrollTop += speed * (now - drag.time);
    drag.time = now;
    shiftRows();
    requestAnimationFrame(scrollAtEdge);
  }

  element.addEventListener("pointerdown", (event) => {
    const grip = gripOf(event);
    if (!grip || drag || event.button !== 0) return;
    const { clientY } = event;
    const index = list.indexOf(grip);
    drag = {
      index,
      startY: clientY,
      startScroll: scroller.scrollTop,
      y: clientY,
      time: performance.now(),
    };
    list.isDragging = true;
    grip.setPointerCapture(event.pointerId);
    scrollAtEdge();
  });
  element.addEventListener("pointermove", (event) => {
    if (drag && gripOf(event)) drag.y = event.clientY;
  });
  element.addEventListener("pointerup", (event) => {
    if (!drag || !gripOf(event)) return;
    drag.y = event.clientY;
    const steps = Math.round(distance() / ROW_HEIGHT);
    if (steps !== 0) onMove(drag.index, drag.index + steps);
  });
  for (const ending of ["pointerup", "pointercancel", "lostpointercapture"]) {
    element.addEventListener(ending, () => {
      if (!drag) return;
      drag = null;
      list.isDragging = false;
      shiftRows();
      list.draw();
    });
  }
  element.addEventListener(
    "keydown",
    (event) => {
      const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      const index = list.indexOf(event.target);
      const hasGrip = list.drawn.get(index)?.item.querySelector(".grip");
      if (!step || !hasGrip || !(event.altKey || gripOf(event))) return;
      event.preventDefault();
      list.drawn.get(index + step)?.item.scrollIntoView({ block: "nearest" });
      if (index + step >= 0 && index + step < list.count) onMove(index, index + step);
    },
    { capture: true },
  );
}
