import { SPECTRUM_FRAMES, spectrumOf } from "../core/spectrum.js";
import { frameAt } from "../core/stream.js";
import { clearCanvas } from "./canvas.js";
import { element } from "./dom.js";

/** @import { TuttiClient } from "../client.js" */

const BANDS = 56;
/** A bar rises at once, and falls by this much of the height in a second. */
const FALL = 2.5;

/**
 * The TV display's spectrum. The stream is read at the server's time, so the bars show what the
 * room hears, whatever the delay of this device's own output.
 * @param {TuttiClient} client
 */
export function mountSpectrum(client) {
  const canvas = element("spectrum", HTMLCanvasElement);
  let levels = new Array(BANDS).fill(0);
  let drawnAt = 0;
  return (/** @type {boolean} */ isPlaying) => {
    if (canvas.clientHeight === 0) return;
    const now = client.serverTime;
    const audio =
      isPlaying &&
      client.pipeline?.receiver.stream.read(frameAt(now) - SPECTRUM_FRAMES / 2, SPECTRUM_FRAMES);
    const fall = FALL * Math.abs(now - drawnAt);
    levels = audio
      ? spectrumOf(audio, BANDS).map((level, band) => Math.max(level, levels[band] - fall))
      : levels.fill(0);
    drawnAt = now;
    const { context, width, height, colour } = clearCanvas(canvas);
    context.fillStyle = colour("accent");
    for (const [band, level] of levels.entries())
      context.fillRect(
        ((band + 0.15) * width) / BANDS,
        height,
        (0.7 * width) / BANDS,
        -height * level,
      );
  };
}
