/**
 * Clears a canvas, with a pixel for each of the screen's and its drawing in the page's own units.
 * @param {HTMLCanvasElement} canvas
 */
export function freshSheet(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const [across, down] = [width, height].map((length) => Math.round(length * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down)
    Object.assign(canvas, { width: across, height: down });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  const style = getComputedStyle(canvas);
  /** A design token's colour. */
  const colour = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`);
  return { pen, width, height, colour };
}
