import { FADE_FRAMES, fadeIn, STREAM_RATE, silence } from "./stream.js";

/** @import { Stereo } from "./stream.js" */

/**
 * In frames, about 11 s and 87 s. A capacity is a power of two, so that a mask finds a frame's
 * place.
 */
const MIN_CAPACITY = 1 << 19;
const MAX_CAPACITY = 1 << 22;
/** Seconds kept beyond the lead, for a device that plays late and for the spectrum. */
const HISTORY_SECONDS = 2.7;

/**
 * The room's decoded stream, by frame number, with splices already mixed in. Reads fade out at the
 * buffer's end and are silent outside it, so they are free of clicks.
 */
export class StreamBuffer {
  #capacity = MIN_CAPACITY;
  #ring = silence(MIN_CAPACITY);
  #start = 0;
  #end = 0;
  #changedFrom = Infinity;

  /** The first frame that is not known. */
  get end() {
    return this.#end;
  }

  /**
   * Makes room for a stream that is sent this far ahead. The buffer keeps its audio, and never
   * shrinks.
   * @param {number} lead In seconds.
   */
  reserve(lead) {
    const frames = (lead + HISTORY_SECONDS) * STREAM_RATE;
    const capacity = Math.min(2 ** Math.ceil(Math.log2(frames)), MAX_CAPACITY);
    if (capacity <= this.#capacity) return;
    const ring = silence(capacity);
    for (const [channel, old] of this.#ring.entries()) {
      for (let frame = this.#start; frame < this.#end; frame++)
        ring[channel][frame & (capacity - 1)] = old[frame & (this.#capacity - 1)];
    }
    this.#ring = ring;
    this.#capacity = capacity;
  }

  /** Returns the first frame that has changed since the last call, or Infinity. */
  takeChange() {
    const frame = this.#changedFrom;
    this.#changedFrom = Infinity;
    return frame;
  }

  /**
   * Fades out from `frame`, and forgets the rest.
   * @param {number} frame
   */
  cut(frame) {
    if (frame + FADE_FRAMES >= this.#end) return;
    this.#end = frame + FADE_FRAMES;
    this.#noteChange(frame);
  }

  /**
   * Replaces everything from `frame` on, with a crossfade.
   * @param {number} frame
   * @param {Stereo} audio
   */
  splice(frame, audio) {
    this.cut(frame);
    const tail = Math.max(Math.min(frame, this.#end - FADE_FRAMES), frame - this.#capacity / 2);
    const mixed = this.read(tail, frame - tail + audio[0].length);
    for (const [channel, samples] of audio.entries()) {
      const target = mixed[channel].subarray(frame - tail);
      for (let index = 0; index < samples.length; index++)
        target[index] += samples[index] * fadeIn(index);
    }
    if (tail < this.#start || tail > this.#end) this.#start = tail;
    this.#end = tail;
    this.#store(mixed);
    this.#noteChange(frame - FADE_FRAMES);
  }

  /** @param {Stereo} audio What follows the end. */
  append(audio) {
    this.#noteChange(this.#end - FADE_FRAMES);
    this.#store(audio);
  }

  /**
   * @param {number} from
   * @param {number} count
   */
  read(from, count) {
    const audio = silence(count);
    const first = Math.max(from, this.#start);
    const last = Math.min(from + count, this.#end);
    if (first >= last) return audio;
    const place = first & (this.#capacity - 1);
    const beforeWrap = Math.min(last - first, this.#capacity - place);
    for (const [channel, ring] of this.#ring.entries()) {
      const samples = audio[channel];
      samples.set(ring.subarray(place, place + beforeWrap), first - from);
      samples.set(ring.subarray(0, last - first - beforeWrap), first - from + beforeWrap);
      for (let frame = Math.max(first, this.#end - FADE_FRAMES); frame < last; frame++)
        samples[frame - from] *= fadeIn(this.#end - 1 - frame);
    }
    return audio;
  }

  /** @param {Stereo} audio */
  #store(audio) {
    const kept = Math.min(audio[0].length, this.#capacity);
    this.#end += audio[0].length;
    const place = (this.#end - kept) & (this.#capacity - 1);
    const beforeWrap = this.#capacity - place;
    for (const [channel, ring] of this.#ring.entries()) {
      const samples = audio[channel].subarray(audio[channel].length - kept);
      ring.set(samples.subarray(0, beforeWrap), place);
      ring.set(samples.subarray(beforeWrap));
    }
    this.#start = Math.max(this.#start, this.#end - this.#capacity);
  }

  /** @param {number} frame */
  #noteChange(frame) {
    this.#changedFrom = Math.min(this.#changedFrom, frame);
  }
}
