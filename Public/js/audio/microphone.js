import { localTime } from "../net/local-time.js";

/** About 11 s at 48 kHz. Older sound is forgotten. */
const CAPACITY = 1 << 19;

/** Browsers offer the microphone only to secure origins. */
export function hasMicrophone() {
  return (
    typeof navigator.mediaDevices?.getUserMedia === "function" &&
    typeof AudioWorkletNode === "function"
  );
}

/** Records without a break, and keeps the last few seconds. */
export class Microphone {
  /** How many frames have been recorded. */
  frames = 0;
  /** The local time of the first frame, late by the microphone's own latency. */
  startedAt = Infinity;
  #ring = new Float32Array(CAPACITY);
  #stream;
  #context;

  /** @param {{ forSpeech?: boolean }} [options] */
  static async open({ forSpeech = false } = {}) {
    // In a tuning, echo cancellation would remove this device's own chirp, and the other filters
    // would smear timing.
    const stream = await navigator.mediaDevices.getUserMedia({
      audio: {
        echoCancellation: forSpeech,
        noiseSuppression: forSpeech,
        autoGainControl: forSpeech,
      },
    });
    const microphone = new Microphone(stream, forSpeech ? "interactive" : "playback");
    await microphone.#record().catch((error) => {
      microphone.close();
      throw error;
    });
    return microphone;
  }

  /**
   * @param {MediaStream} stream
   * @param {AudioContextLatencyCategory} latencyHint
   */
  constructor(stream, latencyHint) {
    this.#stream = stream;
    this.#context = new AudioContext({ latencyHint });
  }

  get sampleRate() {
    return this.#context.sampleRate;
  }

  /**
   * Reads part of the recording. Frames that are overwritten, or not recorded yet, are silent.
   * @param {number} from
   * @param {number} count
   */
  read(from, count) {
    const samples = new Float32Array(count);
    const end = Math.min(from + count, this.frames);
    for (let frame = Math.max(from, this.frames - CAPACITY, 0); frame < end; frame++)
      samples[frame - from] = this.#ring[frame % CAPACITY];
    return samples;
  }

  close() {
    for (const track of this.#stream.getTracks()) track.stop();
    return this.#context.close();
  }

  async #record() {
    const context = this.#context;
    await context.audioWorklet.addModule(new URL("microphone-worklet.js", import.meta.url));
    const recorder = new AudioWorkletNode(context, "microphone", {
      channelCount: 1,
      channelCountMode: "explicit",
    });
    recorder.port.onmessage = (event) => this.#append(event.data);
    // The recorder puts out silence, but some browsers run only what reaches the destination.
    context.createMediaStreamSource(this.#stream).connect(recorder).connect(context.destination);
  }

  /** @param {Float32Array} samples */
  #append(samples) {
    for (const [index, sample] of samples.entries())
      this.#ring[(this.frames + index) % CAPACITY] = sample;
    this.frames += samples.length;
    // The block that was delivered soonest gives the best estimate.
    this.startedAt = Math.min(this.startedAt, localTime() - this.frames / this.sampleRate);
  }
}
