import { STREAM_RATE } from "../core/stream.js";
import { localTime } from "../net/local-time.js";

/** @import { Stereo } from "../core/stream.js" */

/** Seconds for a message to reach the audio thread, and for a block to be made. */
const SCHEDULING_MARGIN = 0.025;
/** The audio thread renders in bursts. Firefox does not say how long; assume this. */
const SHORTEST_BURST = 0.02;
/** A browser gets this many seconds to give a sane output timestamp. */
const TIMESTAMP_PATIENCE = 0.5;
const LONGEST_LATENCY = 3;
const VOLUME_RAMP = 0.015;

/** The Web Audio output. It uses only what plain-http pages have. */
export class Speaker {
  // "playback" buys larger buffers: fewer dropouts and less battery. Latency is compensated anyway.
  context = new AudioContext({ sampleRate: STREAM_RATE, latencyHint: "playback" });
  #gain = new GainNode(this.context);

  constructor() {
    this.#gain.connect(this.context.destination);
  }

  get sampleRate() {
    return this.context.sampleRate;
  }

  get isRunning() {
    return this.context.state === "running";
  }

  /** The first frame that can still be scheduled exactly. */
  get earliestFrame() {
    const burst = Math.max(this.context.baseLatency || 0, SHORTEST_BURST);
    return Math.ceil((this.context.currentTime + burst + SCHEDULING_MARGIN) * this.sampleRate);
  }

  /** @param {number} gain */
  setGain(gain) {
    if (this.isRunning)
      this.#gain.gain.setTargetAtTime(gain, this.context.currentTime, VOLUME_RAMP);
    else this.#gain.gain.value = gain;
  }

  /** Local time, and the audio time being heard and rendered at it. Null while starting up. */
  readClock() {
    const { currentTime: rendered, outputLatency, baseLatency } = this.context;
    const time = localTime();
    const { contextTime = 0, performanceTime = 0 } = this.context.getOutputTimestamp?.() ?? {};
    const heard = contextTime + (time - performanceTime / 1000);
    if (contextTime > 0 && Math.abs(rendered - heard) < LONGEST_LATENCY)
      return { time, heard, rendered };
    if (rendered < TIMESTAMP_PATIENCE) return null;
    return { time, heard: rendered - (outputLatency || 0) - (baseLatency || 0), rendered };
  }

  /**
   * @param {number} frame
   * @param {Stereo} audio
   */
  play(frame, audio) {
    const { context, sampleRate } = this;
    const buffer = new AudioBuffer({ length: audio[0].length, numberOfChannels: 2, sampleRate });
    for (const [channel, samples] of audio.entries()) buffer.copyToChannel(samples, channel);
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(this.#gain);
    source.onended = () => source.disconnect();
    source.start(frame / sampleRate);
    return {
      stop: (/** @type {number} */ stopFrame) => {
        source.stop(stopFrame / sampleRate);
        if (stopFrame <= frame) source.disconnect();
      },
    };
  }
}
