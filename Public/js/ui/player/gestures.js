import { element } from "../dom.js";

const LONG_PRESS_MS = 350;
/** A finger that strays by fewer pixels than this has not moved. */
const SLOP = 10;
/** A drag past this share of the width is a swipe. */
const SWIPE_SHARE = 0.25;
/**
 * So is a flick: a drag faster than this, in pixels a millisecond, and longer than `FLICK_PIXELS`.
 */
const FLICK_SPEED = 0.5;
const FLICK_PIXELS = 40;
/** A drag towards a side with no card moves the cards by only this share of its length. */
const RESISTANCE = 0.2;

/**
 * Tells a swipe of the cards from a long press on the cover.
 * @param {import("./cards.js").Cards} cards
 * @param {(press: PointerEvent) => boolean} onLongPress Returns whether it takes the pointer over.
 */
export function mountCardGestures(cards, onLongPress) {
  const deck = element("deck", HTMLElement);
  /** @type {PointerEvent | null} */
  let press = null;
  let timer = 0;
  let isSwiping = false;

  function end() {
    clearTimeout(timer);
    press = null;
    isSwiping = false;
    cards.drag(null);
  }

  deck.addEventListener("pointerdown", (event) => {
    const target = /** @type {Element} */ (event.target);
    const isSelecting = event.pointerType === "mouse" && target.closest(".about, .lyrics");
    if (!event.isPrimary || event.button !== 0 || isSelecting || target.closest(".caption button"))
      return;
    press = event;
    if (target.closest('[data-place="0"] .art'))
      timer = setTimeout(() => {
        const isTakenOver = onLongPress(event);
        if (isTakenOver) end();
      }, LONG_PRESS_MS);
  });
  addEventListener("pointermove", (event) => {
    if (event.pointerId !== press?.pointerId) return;
    const deltaX = event.clientX - press.clientX;
    const deltaY = event.clientY - press.clientY;
    if (!isSwiping) {
      if (Math.hypot(deltaX, deltaY) < SLOP) return;
      if (Math.abs(deltaY) > Math.abs(deltaX)) return end();
      clearTimeout(timer);
      isSwiping = true;
    }
    cards.drag(deltaX * (cards.has(-Math.sign(deltaX)) ? 1 : RESISTANCE));
  });
  addEventListener("pointerup", (event) => {
    if (event.pointerId !== press?.pointerId) return;
    const deltaX = event.clientX - press.clientX;
    const isFlick =
      Math.abs(deltaX) > Math.max(FLICK_PIXELS, FLICK_SPEED * (event.timeStamp - press.timeStamp));
    const isSwipe = isSwiping && (isFlick || Math.abs(deltaX) > SWIPE_SHARE * deck.clientWidth);
    end();
    if (isSwipe) cards.go(-Math.sign(deltaX));
  });
  addEventListener("pointercancel", (event) => {
    if (event.pointerId === press?.pointerId) end();
  });
  // A phone would offer to save the picture.
  deck.addEventListener("contextmenu", (event) => {
    if (/** @type {Element} */ (event.target).closest(".art")) event.preventDefault();
  });
}
