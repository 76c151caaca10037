import { JumpGuard } from "./jump-guard.js";
import { FILTER_REACH, resample } from "./resample.js";
import { clamp } from "./statistics.js";
import { FADE_FRAMES, fadeIn, STREAM_RATE } from "./stream.js";

/** @import { Stereo } from "./stream.js" */
/** @import { StreamBuffer } from "./stream-buffer.js" */

const BLOCK_SECONDS = 0.2;
/**
 * Audio is scheduled this far ahead, to outlast a stalled page and timers that fire once a second.
 */
const HORIZON_SECONDS = 2.6;
/** An error is resampled away over this long, at no more than 0.2 % (3.5 cents) off speed. */
const STEERING_SECONDS = 0.4;
const MAX_DETUNE = 0.002;
/** Scheduled blocks are made again when the clocks' estimates have moved by this many seconds. */
const MAX_TARGET_SHIFT = 0.00015;
const SECONDS_BETWEEN_REVISIONS = 0.4;

/**
 * @typedef {object} Output
 * @property {number} sampleRate
 * @property {(frame: number, audio: Stereo) => Voice} play Starts on exactly that frame.
 *
 * @typedef {{ stop(frame: number): void }} Voice
 *
 * @typedef {(frame: number) => number} Target The stream frame that belongs at an output frame.
 *
 * @typedef {object} Block
 * @property {number} start Output frame.
 * @property {number} end Output frame.
 * @property {number} position Stream frame at `start`.
 * @property {number} step Stream frames per output frame.
 * @property {number} targetAtStart The target for `start` when the block was made.
 * @property {Stereo} audio
 * @property {Voice} voice
 */

/** Keeps an output supplied with back-to-back blocks of the stream, steered onto a target. */
export class Playout {
  /** @type {Block[]} */
  #blocks = [];
  #guard = new JumpGuard();
  #mustRealign = false;
  #lastRevision = -Infinity;
  #stream;
  #output;
  #resample;
  /** How far behind its target the sound is, in seconds. */
  error = 0;
  jumps = 0;

  /**
   * @param {StreamBuffer} stream
   * @param {Output} output
   * @param {typeof resample} [resampler]
   */
  constructor(stream, output, resampler = resample) {
    this.#stream = stream;
    this.#output = output;
    this.#resample = resampler;
  }

  /** Jumps to the target at the next update, for when the target has been moved on purpose. */
  realign() {
    this.#mustRealign = true;
  }

  /** Stops at once, without a fade. */
  clear() {
    for (const block of this.#blocks.splice(0)) block.voice.stop(0);
    this.#guard = new JumpGuard();
  }

  /** @param {number} frame */
  isSoundingAt(frame) {
    return this.#blocks.some((block) => block.start <= frame && frame < block.end);
  }

  /**
   * @param {number} earliest The first output frame that can still be changed.
   * @param {Target} target
   */
  update(earliest, target) {
    const rate = this.#output.sampleRate;
    const changed = this.#stream.takeChange() - FADE_FRAMES - FILTER_REACH;
    while (this.#blocks.length > 0 && this.#blocks[0].end < earliest - rate) this.#blocks.shift();

    const position = this.#positionAt(earliest);
    this.error = position === null ? 0 : (target(earliest) - position) / STREAM_RATE;
    const mustJump =
      position === null || this.#mustRealign || this.#guard.shouldJump(this.error, earliest / rate);
    if (mustJump) {
      if (position !== null) this.jumps += 1;
      this.#mustRealign = false;
      if (position !== null || target(earliest) < this.#stream.end)
        this.#schedule(earliest, target(earliest), target);
    } else {
      const from = Math.max(
        Math.min(this.#frameOf(changed), this.#firstStaleFrame(earliest, target)),
        earliest,
      );
      const resumeAt = this.#positionAt(from);
      if (resumeAt !== null) this.#schedule(from, resumeAt, target);
    }

    for (let last = this.#blocks.at(-1); last; last = this.#blocks.at(-1)) {
      const next = last.position + (last.end - last.start) * last.step;
      const isEnough = last.end > earliest + HORIZON_SECONDS * rate || next >= this.#stream.end;
      if (isEnough || last.end < earliest) break;
      this.#schedule(last.end, next, target);
    }
  }

  /**
   * Schedules one block in place of everything from `start` on.
   * @param {number} start
   * @param {number} position
   * @param {Target} target
   */
  #schedule(start, position, target) {
    const rate = this.#output.sampleRate;
    const length = Math.round(BLOCK_SECONDS * rate);
    const steering = STEERING_SECONDS * rate;
    const nominal = STREAM_RATE / rate;
    const wanted = (target(start + steering) - position) / steering;
    const step = clamp(wanted, nominal * (1 - MAX_DETUNE), nominal * (1 + MAX_DETUNE));
    const audio = this.#resample(this.#stream, position, step, length);

    const replaced = this.#blocks.filter((block) => block.end > start);
    if (replaced.length > 0 || this.#blocks.at(-1)?.end !== start)
      crossfade(replaced, start, audio);
    for (const block of replaced) {
      block.voice.stop(start);
      block.end = start;
    }
    this.#blocks = this.#blocks.filter((block) => block.start < block.end);
    const voice = this.#output.play(start, audio);
    this.#blocks.push({
      start,
      end: start + length,
      position,
      step,
      targetAtStart: target(start),
      audio,
      voice,
    });
  }

  /** @param {number} frame */
  #positionAt(frame) {
    const block = this.#blocks.find((each) => each.start <= frame && frame < each.end);
    return block ? block.position + (frame - block.start) * block.step : null;
  }

  /**
   * The output frame at which a stream frame is scheduled. Returns -Infinity if the stream frame
   * is past, and Infinity if it is not scheduled yet.
   * @param {number} position
   */
  #frameOf(position) {
    let frame = -Infinity;
    for (const block of this.#blocks) {
      if (position < block.position) continue;
      const within = block.start + Math.floor((position - block.position) / block.step);
      frame = within < block.end ? within : Infinity;
    }
    return frame;
  }

  /**
   * @param {number} earliest
   * @param {Target} target
   */
  #firstStaleFrame(earliest, target) {
    const next = this.#blocks.find((block) => block.start >= earliest);
    const isDue =
      earliest - this.#lastRevision >= SECONDS_BETWEEN_REVISIONS * this.#output.sampleRate;
    if (
      !next ||
      !isDue ||
      Math.abs(target(next.start) - next.targetAtStart) <= MAX_TARGET_SHIFT * STREAM_RATE
    )
      return Infinity;
    this.#lastRevision = earliest;
    return next.start;
  }
}

/**
 * Makes `audio` begin as `blocks` would have gone on, or from silence if there are none.
 * @param {Block[]} blocks
 * @param {number} start
 * @param {Stereo} audio
 */
function crossfade(blocks, start, audio) {
  for (let index = 0; index < Math.min(FADE_FRAMES, audio[0].length); index++) {
    const block = blocks.find((each) => each.start <= start + index && start + index < each.end);
    const gain = fadeIn(index);
    for (const [channel, samples] of audio.entries()) {
      const old = block?.audio[channel][start + index - block.start] ?? 0;
      samples[index] = old + gain * (samples[index] - old);
    }
  }
}
