import { FADE_FRAMES, frameAt, STREAM_RATE } from "./stream.js";
import { StreamBuffer } from "./stream-buffer.js";

/** @import { Stereo } from "./stream.js" */
/** @import { AudioMessage } from "../wire/audio-message.js" */
/** @import { Splice } from "../wire/messages.js" */

/** Applies the server's epochs and decoded messages to a stream buffer. */
export class Receiver {
  stream = new StreamBuffer();
  /** The newest epoch that the server has announced. */
  #announced = -1;
  /**
   * The epoch of the audio at the buffer's end.
   * @type {number | null}
   */
  #buffered = null;

  /** Where to ask for audio from after a reconnect: early enough for a crossfade. */
  get resumePoint() {
    if (this.#buffered === null) return null;
    return { epoch: this.#buffered, from: (this.stream.end - 2 * FADE_FRAMES) / STREAM_RATE };
  }

  reset() {
    this.stream.cut(-FADE_FRAMES);
    this.#announced = -1;
    this.#buffered = null;
  }

  /** @param {Splice} splice */
  announce({ epoch, start, seamless }) {
    if (epoch === this.#announced) return;
    this.#announced = epoch;
    // A seamless splice changes nothing until its audio is here.
    if (seamless) return;
    this.stream.cut(frameAt(start));
    this.#buffered = null;
  }

  /**
   * @param {AudioMessage} message
   * @param {Stereo} audio All that its packets decode to.
   */
  accept(message, audio) {
    // Decoding takes time, and a splice may have overtaken it.
    if (message.epoch !== this.#announced) return;
    if (message.restarts) {
      const skipped = message.skippedFrames;
      this.stream.splice(frameAt(message.start) + skipped, [
        audio[0].subarray(skipped),
        audio[1].subarray(skipped),
      ]);
      this.#buffered = message.epoch;
    } else if (this.#buffered === message.epoch) {
      this.stream.append(audio);
    }
  }
}
