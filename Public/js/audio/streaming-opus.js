import { PACKET_FRAMES, STREAM_RATE, silence } from "../core/stream.js";

/** @import { Stereo } from "../core/stream.js" */
/** @import { AudioMessage } from "../wire/audio-message.js" */
/** @import { DecoderDelegate } from "./decoders.js" */

const CONFIGURATION = { codec: "opus", sampleRate: STREAM_RATE, numberOfChannels: 2 };
const PACKET_MICROSECONDS = (1e6 * PACKET_FRAMES) / STREAM_RATE;

/** Decodes Opus with WebCodecs, which only secure origins have. */
export class StreamingOpus {
  /** @type {AudioDecoder | null} */
  #decoder = null;
  /** @type {{ message: AudioMessage, audio: Stereo, filled: number }[]} */
  #pending = [];
  #packetCount = 0;
  #delegate;

  /**
   * Returns null if this browser has no such decoder.
   * @param {DecoderDelegate} delegate
   */
  static async create(delegate) {
    if (typeof AudioDecoder === "undefined") return null;
    const answer = await AudioDecoder.isConfigSupported(CONFIGURATION).catch(() => null);
    return answer?.supported ? new StreamingOpus(delegate) : null;
  }

  /** @param {DecoderDelegate} delegate */
  constructor(delegate) {
    this.#delegate = delegate;
  }

  /** @param {AudioMessage} message */
  decode(message) {
    if (message.restarts) this.#restart();
    if (this.#decoder?.state !== "configured") return;
    this.#pending.push({
      message,
      audio: silence(message.packets.length * PACKET_FRAMES),
      filled: 0,
    });
    for (const data of message.packets) {
      const timestamp = PACKET_MICROSECONDS * this.#packetCount;
      this.#packetCount += 1;
      this.#decoder.decode(new EncodedAudioChunk({ type: "key", timestamp, data }));
    }
  }

  close() {
    if (this.#decoder?.state === "configured") this.#decoder.close();
    this.#pending = [];
  }

  #restart() {
    this.close();
    this.#packetCount = 0;
    this.#decoder = new AudioDecoder({
      output: (data) => {
        this.#collect(data);
        data.close();
      },
      error: () => this.#delegate.onFailure(),
    });
    this.#decoder.configure(CONFIGURATION);
  }

  /** @param {AudioData} data */
  #collect(data) {
    const first = this.#pending.at(0);
    if (!first) return;
    // A decoder that trims or regroups frames would put this device out of step.
    if (
      data.numberOfFrames % PACKET_FRAMES !== 0 ||
      first.filled + data.numberOfFrames > first.audio[0].length
    ) {
      this.close();
      this.#delegate.onFailure();
      return;
    }
    for (const [planeIndex, samples] of first.audio.entries()) {
      data.copyTo(samples.subarray(first.filled), { planeIndex, format: "f32-planar" });
    }
    first.filled += data.numberOfFrames;
    if (first.filled < first.audio[0].length) return;
    this.#pending.shift();
    this.#delegate.onDecoded(first.message, first.audio);
  }
}
