import { openAudioContext, outputName } from "./context.js";

/** @import { Stereo } from "../core/stream.js" */
/** @import { Channel } from "../wire/messages.js" */

/** Seconds for a message to reach the audio thread, and for a block to be made. */
const SCHEDULING_MARGIN = 0.025;
/** The audio thread renders in bursts. Firefox does not say how long they are, so assume this. */
const MIN_BURST = 0.02;
const VOLUME_RAMP = 0.015;
/** The time constants of the music's fall and rise around a voice. The server's mix has the same. */
const DUCK_RAMP = { attack: 0.03, release: 0.15 };
/** "left" and "right" go to both channels, because a phone with one speaker may play only one. */
const CHANNEL_GAINS = {
  stereo: [1, 0, 0, 1],
  left: [1, 0, 1, 0],
  right: [0, 1, 0, 1],
  mono: [0.5, 0.5, 0.5, 0.5],
};

/**
 * The Web Audio output. It uses only what plain-http pages have. It fires "statechange" when it
 * starts or stops, and "devicechange" when the system's audio devices change.
 */
export class AudioOutput extends EventTarget {
  context = openAudioContext();
  #duckNode = new GainNode(this.context);
  #musicNode = new GainNode(this.context);
  #roomNode = new GainNode(this.context);
  #volumeNode = new GainNode(this.context);
  #roomGain = 1;
  /** @type {Set<"preview" | "microphone">} */
  #roomMuteReasons = new Set();
  /** The gains from left to left, right to left, left to right and right to right. */
  #routes = CHANNEL_GAINS.stereo.map((gain) => new GainNode(this.context, { gain }));
  #isMusicMuted = false;
  #onDeviceChange = () => this.dispatchEvent(new Event("devicechange"));

  constructor() {
    super();
    this.context.onstatechange = () => this.dispatchEvent(new Event("statechange"));
    navigator.mediaDevices?.addEventListener("devicechange", this.#onDeviceChange);
    this.#duckNode.connect(this.#musicNode);
    const splitter = this.#musicNode.connect(
      new ChannelSplitterNode(this.context, { numberOfOutputs: 2 }),
    );
    const merger = new ChannelMergerNode(this.context, { numberOfInputs: 2 });
    for (const [index, route] of this.#routes.entries())
      splitter.connect(route, index % 2).connect(merger, 0, index >> 1);
    merger.connect(this.#roomNode).connect(this.#volumeNode).connect(this.context.destination);
  }

  get sampleRate() {
    return this.context.sampleRate;
  }

  get isRunning() {
    return this.context.state === "running";
  }

  /** The first frame that can still be scheduled exactly. */
  get earliestFrame() {
    const burst = Math.max(this.context.baseLatency || 0, MIN_BURST);
    return Math.ceil((this.context.currentTime + burst + SCHEDULING_MARGIN) * this.sampleRate);
  }

  /** The system's name for the output, or null. */
  readName() {
    return outputName();
  }

  close() {
    navigator.mediaDevices?.removeEventListener("devicechange", this.#onDeviceChange);
    return this.context.close();
  }

  /** @param {number} gain For all that this device plays. */
  setGain(gain) {
    this.#ramp(this.#volumeNode, gain);
  }

  /** @param {number} gain The room's master volume. Previews and tones do not pass through it. */
  setRoomGain(gain) {
    if (gain === this.#roomGain) return;
    this.#roomGain = gain;
    this.#applyRoomGain();
  }

  /**
   * Silences the room on this device.
   * @param {boolean} isMuted
   * @param {"preview" | "microphone"} [reason] The room is heard again when no reason is left.
   */
  setRoomMuted(isMuted, reason = "preview") {
    if (isMuted === this.#roomMuteReasons.has(reason)) return;
    if (isMuted) this.#roomMuteReasons.add(reason);
    else this.#roomMuteReasons.delete(reason);
    this.#applyRoomGain();
  }

  /**
   * Lowers the music for a voice, in place of what was planned before.
   * @param {number} level
   * @param {number} fromFrame
   * @param {number | null} untilFrame
   */
  duck(level, fromFrame, untilFrame) {
    const { gain } = this.#duckNode;
    const now = this.context.currentTime;
    const timeOf = (/** @type {number} */ frame) => Math.max(frame / this.sampleRate, now);
    gain.cancelScheduledValues(now);
    gain.setTargetAtTime(level, timeOf(fromFrame), DUCK_RAMP.attack);
    if (untilFrame !== null) gain.setTargetAtTime(1, timeOf(untilFrame), DUCK_RAMP.release);
  }

  /**
   * Plays a buffer at once, without regard to the server's clock.
   * @param {AudioBuffer} buffer
   * @param {() => void} onEnded
   */
  playPreview(buffer, onEnded) {
    const source = new AudioBufferSourceNode(this.context, { buffer });
    const fader = new GainNode(this.context);
    source.connect(fader).connect(this.#volumeNode);
    source.onended = () => {
      fader.disconnect();
      onEnded();
    };
    source.start();
    return {
      stop: () => {
        this.#ramp(fader, 0);
        source.stop(this.context.currentTime + 8 * VOLUME_RAMP);
      },
    };
  }

  /** @param {Channel} channel */
  setChannel(channel) {
    for (const [index, gain] of CHANNEL_GAINS[channel].entries())
      this.#ramp(this.#routes[index], gain);
  }

  /** @param {boolean} isMuted Silences the music during a test sound. Tones are still heard. */
  setMusicMuted(isMuted) {
    if (isMuted !== this.#isMusicMuted) this.#ramp(this.#musicNode, isMuted ? 0 : 1);
    this.#isMusicMuted = isMuted;
  }

  /**
   * @param {number} frame
   * @param {Stereo} audio
   */
  play(frame, audio) {
    return this.#start(frame, audio, this.#duckNode);
  }

  /**
   * @param {number} frame
   * @param {Stereo} audio
   */
  playVoice(frame, audio) {
    return this.#start(frame, audio, this.#musicNode);
  }

  /**
   * @param {number} frame
   * @param {Stereo[0]} samples
   */
  playTone(frame, samples) {
    return this.#start(frame, [samples, samples], this.#volumeNode);
  }

  /**
   * Calls `action` when a silent sound of this length has ended. Browsers do not throttle that.
   * @param {number} seconds
   * @param {() => void} action
   */
  afterSilence(seconds, action) {
    const source = new ConstantSourceNode(this.context, { offset: 0 });
    source.connect(this.#volumeNode);
    source.onended = () => {
      source.disconnect();
      action();
    };
    source.start();
    source.stop(this.context.currentTime + seconds);
  }

  #applyRoomGain() {
    this.#ramp(this.#roomNode, this.#roomMuteReasons.size > 0 ? 0 : this.#roomGain);
  }

  /**
   * @param {GainNode} node
   * @param {number} gain
   */
  #ramp(node, gain) {
    if (this.isRunning) {
      node.gain.setTargetAtTime(gain, this.context.currentTime, VOLUME_RAMP);
    } else {
      // A stopped output's clock stands still, so ramps would pile up.
      node.gain.cancelScheduledValues(0);
      node.gain.value = gain;
    }
  }

  /**
   * @param {number} frame
   * @param {Stereo} audio
   * @param {AudioNode} destination
   */
  #start(frame, audio, destination) {
    const { context, sampleRate } = this;
    const buffer = new AudioBuffer({ length: audio[0].length, numberOfChannels: 2, sampleRate });
    for (const [channel, samples] of audio.entries()) buffer.copyToChannel(samples, channel);
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(destination);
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
