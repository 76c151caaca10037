import { PACKET_FRAMES, STREAM_RATE, silence } from "../core/stream.js";

/** @import { Stereo } from "../core/stream.js" */
/** @import { AudioMessage } from "../wire/audio-message.js" */
/** @import { DecoderDelegate } from "./decoders.js" */

/** @typedef {(packets: Uint8Array[]) => ArrayBuffer} Container Wraps raw packets as a file. */

/** A fresh decoder's error halves with each packet, so after these it is under 16-bit rounding. */
const PRE_ROLL_PACKETS = 16;
/**
 * A top-up is two messages, of which the first is long. That one waits this long for the second, so that
 * they share one file and one pre-roll. No message with so many packets is urgent, unless it restarts.
 */
const PAIRING = { minPackets: 70, waitMs: 150 };
/** The first frames of a stream are the encoder's delay and are never played, so they may be lost. */
const MAX_TRIMMED_FRAMES = 312;
const SILENT_PACKET = Uint8Array.of(0xfc, 0xff, 0xfe);
/** One loud sample, encoded by libopus. It decodes to a peak of 0.5 at frame 480. */
const CLICK_PACKET = Uint8Array.from(
  atob("/H43pOoiW5UCpfIE4aeJ/0+6we7K3usuYGx9FUJFH3WKLvuG2zJTPivs1+AhPzhZfzQfzJwQSNMgs6kMMozwMw=="),
  (letter) => letter.charCodeAt(0),
);
const TEST_CLIP = {
  packets: [SILENT_PACKET, SILENT_PACKET, CLICK_PACKET, SILENT_PACKET],
  peakFrame: 2 * PACKET_FRAMES + 480,
  minPeak: 0.4,
};

/**
 * Decodes Opus with `decodeAudioData`, which plain-http pages have. That function takes only whole
 * files, so each message is wrapped as a file that starts with the end of the message before.
 */
export class BatchOpus {
  /** Frames that this browser drops from the start of each file. */
  trimmedFrames = 0;
  #context = new OfflineAudioContext(2, 1, STREAM_RATE);
  /** @type {Uint8Array[]} */
  #preRollPackets = [];
  /** @type {AudioMessage[]} */
  #waiting = [];
  #timer = 0;
  #lastDelivery = Promise.resolve();
  /** Incremented to discard the results of decodes that are still running. */
  #generation = 0;
  #container;
  #delegate;

  /**
   * Returns null if this browser cannot decode that container. Some decoders drop frames from the
   * start of a file, which would put this device out of step: Apple's drops 120. Decoding a clip
   * with a click at a known frame shows how many are dropped.
   * @param {Container} container
   * @param {DecoderDelegate} delegate
   */
  static async create(container, delegate) {
    const decoder = new BatchOpus(container, delegate);
    const [left] = (await decoder.#decodePackets(TEST_CLIP.packets)) ?? [];
    const peak = left?.reduce((max, sample) => Math.max(max, sample)) ?? 0;
    if (!left || peak < TEST_CLIP.minPeak) return null;
    decoder.trimmedFrames = TEST_CLIP.peakFrame - left.indexOf(peak);
    return Math.abs(decoder.trimmedFrames) <= MAX_TRIMMED_FRAMES ? decoder : null;
  }

  /**
   * @param {Container} container
   * @param {DecoderDelegate} delegate
   */
  constructor(container, delegate) {
    this.#container = container;
    this.#delegate = delegate;
  }

  /** @param {AudioMessage} message */
  decode(message) {
    if (message.restarts) this.close();
    this.#waiting.push(message);
    const isFirstOfTwo =
      this.#waiting.length === 1 &&
      !message.restarts &&
      message.packets.length >= PAIRING.minPackets;
    if (isFirstOfTwo) this.#timer = setTimeout(() => this.#decodeWaiting(), PAIRING.waitMs);
    else this.#decodeWaiting();
  }

  close() {
    clearTimeout(this.#timer);
    this.#waiting = [];
    this.#generation += 1;
    this.#preRollPackets = [];
    this.#lastDelivery = Promise.resolve();
  }

  #decodeWaiting() {
    clearTimeout(this.#timer);
    const messages = this.#waiting.splice(0);
    const packets = [...this.#preRollPackets, ...messages.flatMap((message) => message.packets)];
    let start = this.#preRollPackets.length * PACKET_FRAMES;
    this.#preRollPackets = packets.slice(-PRE_ROLL_PACKETS);
    const generation = this.#generation;
    const decoding = this.#decodePackets(packets);
    this.#lastDelivery = Promise.all([decoding, this.#lastDelivery]).then(([audio]) => {
      if (generation !== this.#generation) return;
      if (!audio) {
        this.close();
        this.#delegate.onFailure();
        return;
      }
      for (const message of messages) {
        const end = start + message.packets.length * PACKET_FRAMES;
        this.#delegate.onDecoded(message, [
          audio[0].subarray(start, end),
          audio[1].subarray(start, end),
        ]);
        start = end;
      }
    });
  }

  /**
   * Decodes packets and makes up for `trimmedFrames`. Returns null if any other frames are missing.
   * @param {Uint8Array[]} packets
   * @returns {Promise<Stereo | null>}
   */
  async #decodePackets(packets) {
    const frames = packets.length * PACKET_FRAMES;
    // A decoder may also drop frames from the end, so the file ends with a packet to spare.
    const file = this.#container([...packets, SILENT_PACKET]);
    const buffer = await this.#context.decodeAudioData(file).catch(() => null);
    if (buffer?.numberOfChannels !== 2 || buffer.length < frames - this.trimmedFrames) return null;
    const audio = silence(frames);
    const lost = Math.max(this.trimmedFrames, 0);
    const added = Math.max(-this.trimmedFrames, 0);
    for (const [channel, samples] of audio.entries())
      buffer.copyFromChannel(samples.subarray(lost), channel, added);
    return audio;
  }
}
