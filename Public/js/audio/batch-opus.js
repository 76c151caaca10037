import { PACKET_FRAMES, STREAM_RATE } from "../core/stream.js";
import { oggOpusFile } from "../wire/ogg-opus.js";

/** @import { Stereo } from "../core/stream.js" */
/** @import { AudioMessage } from "../wire/audio-message.js" */
/** @import { DecoderDelegate } from "./decoders.js" */

/** A fresh decoder's error halves with each packet, so after these it is under 16-bit rounding. */
const PRE_ROLL_PACKETS = 16;
const SILENT_PACKET = Uint8Array.of(0xfc, 0xff, 0xfe);

/**
 * Decodes Opus with `decodeAudioData`, which plain-http pages have. That takes only whole files, so
 * each message becomes one, led by the end of the message before.
 */
export class BatchOpus {
  #context = new OfflineAudioContext(2, 1, STREAM_RATE);
  /** @type {Uint8Array[]} */
  #earlier = [];
  #lastDelivery = Promise.resolve();
  /** Rises when whatever is being decoded is no longer wanted. */
  #generation = 0;
  #delegate;

  static async isSupported() {
    const context = new OfflineAudioContext(2, 1, STREAM_RATE);
    return (await decodePackets(context, Array(8).fill(SILENT_PACKET))) !== null;
  }

  /** @param {DecoderDelegate} delegate */
  constructor(delegate) {
    this.#delegate = delegate;
  }

  /** @param {AudioMessage} message */
  decode(message) {
    if (message.restarts) this.close();
    const packets = [...this.#earlier, ...message.packets];
    const preRoll = this.#earlier.length * PACKET_FRAMES;
    this.#earlier = packets.slice(-PRE_ROLL_PACKETS);
    const generation = this.#generation;
    const decoding = decodePackets(this.#context, packets);
    this.#lastDelivery = Promise.all([decoding, this.#lastDelivery]).then(([audio]) => {
      if (generation !== this.#generation) return;
      if (audio) {
        this.#delegate.onDecoded(message, [audio[0].subarray(preRoll), audio[1].subarray(preRoll)]);
      } else {
        this.close();
        this.#delegate.onFailure();
      }
    });
  }

  close() {
    this.#generation += 1;
    this.#earlier = [];
    this.#lastDelivery = Promise.resolve();
  }
}

/**
 * Null unless every frame comes back: a decoder that trims would put this device out of step.
 * @param {BaseAudioContext} context
 * @param {Uint8Array[]} packets
 * @returns {Promise<Stereo | null>}
 */
async function decodePackets(context, packets) {
  const buffer = await context.decodeAudioData(oggOpusFile(packets)).catch(() => null);
  if (buffer?.length !== packets.length * PACKET_FRAMES || buffer.numberOfChannels !== 2)
    return null;
  return [buffer.getChannelData(0), buffer.getChannelData(1)];
}
