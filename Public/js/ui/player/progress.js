import { formatTime } from "../../core/format.js";
import { element, fillSlider, setText } from "../dom.js";

/** @import { TuttiClient } from "../../client.js" */
/** @import { Moment } from "../../core/timeline.js" */

/** @type {Record<string, number>} */
const SECONDS_PER_KEY = { ArrowLeft: -5, ArrowDown: -5, ArrowRight: 5, ArrowUp: 5 };

/**
 * The slider, and the elapsed and remaining time.
 * @param {TuttiClient} client
 * @param {() => void} redraw
 */
export function progress(client, redraw) {
  const slider = element("progress", HTMLInputElement);
  const elapsed = element("elapsed", HTMLElement);
  const remaining = element("remaining", HTMLElement);
  // The slider is the user's from their touch until the server has answered.
  let isHeld = false;
  let unanswered = 0;

  slider.addEventListener("input", () => {
    isHeld = true;
    redraw();
  });
  slider.addEventListener("pointerdown", () => {
    isHeld = !slider.disabled;
  });
  for (const type of ["pointerup", "pointercancel"]) {
    // "change" follows the release, but only if the slider moved.
    addEventListener(type, () => setTimeout(release));
  }
  slider.addEventListener("change", async () => {
    isHeld = false;
    unanswered += 1;
    await client.send({ type: "seek", position: slider.valueAsNumber });
    unanswered -= 1;
    redraw();
  });
  slider.addEventListener("keydown", (event) => {
    if (!(event.key in SECONDS_PER_KEY)) return;
    event.preventDefault();
    client.send({ type: "seek", by: SECONDS_PER_KEY[event.key] });
  });

  function release() {
    if (!isHeld) return;
    isHeld = false;
    redraw();
  }

  return (/** @type {Moment} */ { track, position }) => {
    const duration = track?.duration ?? null;
    const isUsers = isHeld || unanswered > 0;
    slider.disabled = !client.canControl || duration === null;
    if (!isUsers) {
      slider.max = String(duration ?? 0);
      slider.valueAsNumber = position;
    }
    const shown = isUsers ? slider.valueAsNumber : position;
    fillSlider(slider);
    setText(elapsed, formatTime(track ? shown : null));
    setText(
      remaining,
      duration === null
        ? formatTime(null)
        : `−${formatTime(Math.floor(duration) - Math.floor(shown))}`,
    );
    const spoken = `${elapsed.textContent} of ${formatTime(duration)}`;
    if (slider.ariaValueText !== spoken) slider.ariaValueText = spoken;
  };
}
