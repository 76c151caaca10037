import { decodePcm } from "../wire/pcm.js";
import { BatchOpus } from "./batch-opus.js";
import { StreamingOpus } from "./streaming-opus.js";

/** @import { Stereo } from "../core/stream.js" */
/** @import { AudioMessage } from "../wire/audio-message.js" */

/**
 * @typedef {object} DecoderDelegate
 * @property {(message: AudioMessage, audio: Stereo) => void} onDecoded Called in order.
 * @property {() => void} onFailure
 */

/** Decodes each message with the best decoder that this browser has for it. */
export class Decoders {
  /** The ways to decode Opus that have not failed yet, best first. */
  #untried = [StreamingOpus, BatchOpus];
  /** @type {StreamingOpus | BatchOpus | null} */
  #opus = null;
  #delegate;

  /** @param {DecoderDelegate} delegate After `onFailure`, ask for audio afresh. */
  constructor(delegate) {
    this.#delegate = delegate;
  }

  get hasOpus() {
    return this.#opus !== null;
  }

  async detect() {
    this.#opus = null;
    for (let Decoder = this.#untried.shift(); Decoder; Decoder = this.#untried.shift()) {
      if (!(await Decoder.isSupported())) continue;
      this.#opus = new Decoder({
        onDecoded: this.#delegate.onDecoded,
        onFailure: () => this.detect().then(this.#delegate.onFailure),
      });
      return;
    }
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
