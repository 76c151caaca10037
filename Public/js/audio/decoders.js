import { sleep } from "../net/local-time.js";
import { cafOpusFile } from "../wire/caf-opus.js";
import { oggOpusFile } from "../wire/ogg-opus.js";
import { decodePcm } from "../wire/pcm.js";
import { webmOpusFile } from "../wire/webm-opus.js";
import { BatchOpus } from "./batch-opus.js";
import { StreamingOpus } from "./streaming-opus.js";

/** @import { Stereo } from "../core/stream.js" */
/** @import { AudioMessage } from "../wire/audio-message.js" */

/**
 * @typedef {object} DecoderDelegate
 * @property {(message: AudioMessage, audio: Stereo) => void} onDecoded Called in order.
 * @property {() => void} onFailure
 *
 * @typedef {object} OpusRoute
 * @property {string} name
 * @property {(delegate: DecoderDelegate) => Promise<StreamingOpus | BatchOpus | null>} create
 */

/**
 * The ways to decode Opus, best first. iOS reads Ogg from version 18.4, and before that WebM or CAF.
 * @type {OpusRoute[]}
 */
export const OPUS_ROUTES = [
  { name: "WebCodecs", create: (delegate) => StreamingOpus.create(delegate) },
  { name: "Ogg", create: (delegate) => BatchOpus.create(oggOpusFile, delegate) },
  { name: "WebM", create: (delegate) => BatchOpus.create(webmOpusFile, delegate) },
  { name: "CAF", create: (delegate) => BatchOpus.create(cafOpusFile, delegate) },
];

/** A decoder that has not answered after this many seconds is skipped. */
const ROUTE_TIMEOUT = 5;

/** Decodes each message with the best decoder that this browser has for it. */
export class Decoders {
  /**
   * The name of the way in which Opus is decoded.
   * @type {string | null}
   */
  route = null;
  #untriedRoutes;
  /** @type {StreamingOpus | BatchOpus | null} */
  #opus = null;
  #delegate;

  /**
   * @param {OpusRoute[]} opusRoutes Best first.
   * @param {DecoderDelegate} delegate After `onFailure`, ask for audio afresh.
   */
  constructor(opusRoutes, delegate) {
    this.#untriedRoutes = [...opusRoutes];
    this.#delegate = delegate;
  }

  get hasOpus() {
    return this.#opus !== null;
  }

  /** Finds the best way to decode Opus that has not failed yet. */
  async detect() {
    this.#opus = null;
    this.route = null;
    while (this.#untriedRoutes.length > 0) {
      const route = /** @type {OpusRoute} */ (this.#untriedRoutes.shift());
      const creation = route.create({
        onDecoded: this.#delegate.onDecoded,
        onFailure: () => this.detect().then(this.#delegate.onFailure),
      });
      this.#opus = await Promise.race([creation, sleep(ROUTE_TIMEOUT).then(() => null)]);
      if (!this.#opus) continue;
      this.route = route.name;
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
