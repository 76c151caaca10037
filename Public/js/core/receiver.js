import { FADE_FRAMES, frameAt, STREAM_RATE } from "./stream.js";
import { StreamBuffer } from "./stream-buffer.js";

/** @import { Stereo } from "./stream.js" */
/** @import { AudioMessage } from "../wire/audio-message.js" */
/** @import { State } from "../wire/messages.js" */

/** Applies the server's epochs and decoded messages to a stream buffer. */
export class Receiver {
  stream = new StreamBuffer();
  /** The newest epoch that the server has announced. */
  #announcedEpoch = -1;
  /**
   * The epoch of the audio at the buffer's end.
   * @type {number | null}
   */
  #bufferedEpoch = null;

  /** Where audio should resume after a reconnect. The point is early enough for a crossfade. */
  get resumePoint() {
    if (this.#bufferedEpoch === null) return null;
    return { epoch: this.#bufferedEpoch, from: (this.stream.end - 2 * FADE_FRAMES) / STREAM_RATE };
  }

  reset() {
    this.stream.cut(-FADE_FRAMES);
    this.#announcedEpoch = -1;
    this.#bufferedEpoch = null;
  }

  /** @param {Pick<State, "splice" | "timeline">} state */
  applyState({ splice, timeline }) {
    const isNew = splice.epoch !== this.#announcedEpoch;
    this.#announcedEpoch = splice.epoch;
    const last = timeline.at(-1);
    if (isNew && !splice.seamless) {
      // A silence may have begun and ended between two states, as before a quiz's clip.
      const silence =
        this.#bufferedEpoch === null ? undefined : timeline.find(({ rate }) => rate === 0);
      this.#cut(Math.min(splice.start, silence?.start ?? Infinity));
    } else if (splice.seamless && this.#bufferedEpoch !== splice.epoch && last?.rate === 0) {
      // A seamless splice waits for its audio, but after an outage all of the audio may be past.
      this.#cut(last.start);
    }
  }

  /**
   * @param {AudioMessage} message
   * @param {Stereo} audio The message's decoded packets.
   */
  accept(message, audio) {
    // Decoding takes time, and a splice may have overtaken it.
    if (message.epoch !== this.#announcedEpoch) return;
    if (message.restarts) {
      const skipped = message.skippedFrames;
      this.stream.splice(frameAt(message.start) + skipped, [
        audio[0].subarray(skipped),
        audio[1].subarray(skipped),
      ]);
      this.#bufferedEpoch = message.epoch;
    } else if (this.#bufferedEpoch === message.epoch) {
      this.stream.append(audio);
    }
  }

  /** @param {number} serverTime */
  #cut(serverTime) {
    this.stream.cut(frameAt(serverTime));
    this.#bufferedEpoch = null;
  }
}
