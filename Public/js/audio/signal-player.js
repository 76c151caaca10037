import { toneSamples } from "../core/tone.js";

/** @import { Voice } from "../core/playout.js" */
/** @import { Signal } from "../wire/messages.js" */
/** @import { AudioOutput } from "./audio-output.js" */

const LEVEL = 0.5;
/**
 * Tones are scheduled this many seconds ahead: enough for a throttled timer, yet quick to follow a
 * new delay.
 */
const HORIZON = 1.2;

/** Plays a signal's tones on time, and keeps the music quiet meanwhile. */
export class SignalPlayer {
  /** @type {Signal | null} */
  #signal = null;
  /** @type {Float32Array<ArrayBuffer> | null} */
  #samples = null;
  #silencesMusic = false;
  /** A signal has been set, and is not over yet. */
  isDue = false;
  /** Seconds into each period at which this device has its turn. */
  #offset = 0;
  #nextTone = 0;
  /** @type {Voice[]} */
  #voices = [];
  #output;

  /** @param {AudioOutput} output */
  constructor(output) {
    this.#output = output;
  }

  /**
   * @param {Signal | null} signal
   * @param {number | undefined} member This device.
   */
  set(signal, member) {
    if (signal?.start === this.#signal?.start && signal?.sound === this.#signal?.sound) return;
    const turn = signal?.turns.find((each) => each.member === member);
    const tone =
      turn ?? signal?.tones.find((each) => each.member === null || each.member === member);
    this.#signal = signal;
    this.isDue = signal !== null;
    this.#offset = turn?.offset ?? 0;
    this.#samples = tone
      ? toneSamples(tone, this.#output.sampleRate).map((sample) => LEVEL * sample)
      : null;
    this.#silencesMusic = signal !== null && (tone !== undefined || signal.sound !== "identify");
    this.reschedule();
  }

  /** Cancels the scheduled tones, for when their times no longer hold. */
  reschedule() {
    for (const voice of this.#voices.splice(0)) voice.stop(0);
    this.#nextTone = 0;
  }

  /** @param {(serverTime: number) => number} outputFrame */
  schedule(outputFrame) {
    const signal = this.#signal;
    const samples = this.#samples;
    const { earliestFrame, sampleRate } = this.#output;
    this.isDue =
      signal !== null && earliestFrame < outputFrame(signal.first + signal.count * signal.period);
    const isOn = signal !== null && this.isDue && outputFrame(signal.start) <= earliestFrame;
    this.#output.setMusicMuted(isOn && this.#silencesMusic);
    if (!signal || !samples) return;
    for (; this.#nextTone < signal.count; this.#nextTone++) {
      const frame = outputFrame(signal.first + this.#offset + this.#nextTone * signal.period);
      if (frame > earliestFrame + HORIZON * sampleRate) return;
      if (frame >= earliestFrame) {
        const voice = this.#output.playTone(frame, samples);
        this.#voices = [...this.#voices.slice(-4), voice];
      }
    }
  }
}
