import { decodePcm } from "../wire/pcm.js";
import { StreamingOpus } from "./streaming-opus.js";

/** @import { Stereo } from "../core/stream.js" */
/** @import { AudioMessage } from "../wire/audio-message.js" */
/** @import { Codec } from "../wire/messages.js" */

/**
 * @typedef {object} DecoderDelegate
 * @property {(message: AudioMessage, audio: Stereo) => void} onDecoded Called in order.
 * @property {() => void} onFailure
 */

/** Decodes each message with the best decoder that this browser has for it. */
export class Decoders {
  /** @type {StreamingOpus | null} */
  #opus = null;
  #delegate;

  /** @param {DecoderDelegate} delegate After `onFailure`, `codecs` has changed. */
  constructor(delegate) {
    this.#delegate = delegate;
  }

  /** @returns {Codec[]} In order of preference. */
  get codecs() {
    return this.#opus ? ["opus", "pcm"] : ["pcm"];
  }

  async detect() {
    if (!(await StreamingOpus.isSupported())) return;
    this.#opus = new StreamingOpus({
      onDecoded: this.#delegate.onDecoded,
      onFailure: () => {
        this.#opus = null;
        this.#delegate.onFailure();
      },
    });
  }

  /** @param {AudioMessage} message */
  decode(message) {
    if (message.codec !== "pcm") {
      this.#opus?.decode(message);
      return;
    }
    this.reset();
    this.#delegate.onDecoded(message, decodePcm(message.packets));
  }

  /** Drops whatever is still being decoded. */
  reset() {
    this.#opus?.close();
  }
}
