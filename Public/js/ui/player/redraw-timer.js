/** A change that is due within this many seconds is drawn with the next display frame. */
const FRAME_BY_FRAME = 0.02;

/** Draws again when something will have changed. Each display frame costs battery, even an empty one. */
export class RedrawTimer {
  #frame = 0;
  #timer = 0;
  #draw;

  /** @param {() => void} draw */
  constructor(draw) {
    this.#draw = draw;
  }

  /** @param {number} seconds 0 for the next display frame, and Infinity for never. */
  set(seconds) {
    cancelAnimationFrame(this.#frame);
    clearTimeout(this.#timer);
    if (seconds <= FRAME_BY_FRAME) this.#frame = requestAnimationFrame(this.#draw);
    else if (seconds < Infinity) this.#timer = setTimeout(this.#draw, Math.ceil(1000 * seconds));
  }
}
