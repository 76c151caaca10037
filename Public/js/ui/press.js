/** A touch's click comes a moment after the finger lifts. */
const CLICK_WAIT_MS = 100;
/** A press ends after this long in any case, as a browser's own menu can swallow the release. */
const MAX_PRESS_MS = 10_000;

/** @type {Element | null} */
let pressed = null;
/** @type {Map<Element, () => void>} */
const deferredRedraws = new Map();
let timer = 0;

/**
 * Calls `redraw` now, or once the control that is being pressed in `area` is let go. A control that
 * is replaced in mid-press loses its click or drag, or hands it to whatever has taken its place.
 * @param {Element} area
 * @param {() => void} redraw Replaces any redraw of `area` that is still waiting.
 */
export function betweenPresses(area, redraw) {
  if (isPressed(area)) {
    deferredRedraws.set(area, redraw);
  } else {
    deferredRedraws.delete(area);
    redraw();
  }
}

/** @param {Element} area */
export function isPressed(area) {
  return area.contains(pressed);
}

function release() {
  pressed = null;
  for (const [area, redraw] of deferredRedraws) betweenPresses(area, redraw);
}

/** @param {number} milliseconds */
function releaseIn(milliseconds) {
  clearTimeout(timer);
  timer = setTimeout(release, milliseconds);
}

addEventListener("pointerdown", ({ isPrimary, button, target }) => {
  if (!isPrimary || button !== 0 || !(target instanceof Element)) return;
  pressed = target.closest("a, button:not([aria-disabled=true])");
  releaseIn(MAX_PRESS_MS);
});
addEventListener("pointerup", ({ isPrimary }) => {
  if (isPrimary) releaseIn(CLICK_WAIT_MS);
});
for (const ending of ["click", "pointercancel"]) addEventListener(ending, release);
