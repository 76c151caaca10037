import { CodecLadder } from "../core/codec-ladder.js";
import { INITIAL_STREAM, streamOf } from "../core/lead.js";
import { Playout } from "../core/playout.js";
import { Receiver } from "../core/receiver.js";
import { PACKET_FRAMES, STREAM_RATE } from "../core/stream.js";
import { Decoders } from "./decoders.js";

/** @import { Output } from "../core/playout.js" */
/** @import { ServerClock } from "../core/server-clock.js" */
/** @import { AudioMessage } from "../wire/audio-message.js" */
/** @import { Codec, State } from "../wire/messages.js" */
/** @import { OpusRoute } from "./decoders.js" */

/** Audio this many seconds late is a backlog, from a sleep or a freeze, and not worth reading. */
const MAX_LATENESS = 3;

/**
 * @typedef {object} PipelineParts
 * @property {Output} output
 * @property {OpusRoute[]} opusRoutes The ways to decode Opus, best first.
 * @property {() => number} now Local time.
 *
 * @typedef {object} PipelineDelegate
 * @property {() => void} onAudioReady The buffer has new audio, which should be scheduled.
 * @property {() => void} onCodecsChange The server should be told of `codecs` again.
 * @property {() => void} onBacklog The audio that is still on its way should be thrown away.
 */

/**
 * One stream's way from the socket to the output: message -> decoders -> receiver -> playout.
 * It also chooses the stream's codec. A `Player` tells the playout when each frame is due.
 */
export class Pipeline {
  decoders;
  receiver = new Receiver();
  playout;
  /**
   * The codec of the last message.
   * @type {Codec | null}
   */
  codec = null;
  #stream = INITIAL_STREAM;
  #ladder = new CodecLadder();
  #epoch = -1;
  #now;
  #delegate;

  /**
   * @param {PipelineParts} parts
   * @param {PipelineDelegate} delegate
   */
  constructor({ output, opusRoutes, now }, delegate) {
    this.#now = now;
    this.#delegate = delegate;
    this.playout = new Playout(this.receiver.stream, output);
    this.decoders = new Decoders(opusRoutes, {
      onDecoded: (message, audio) => {
        this.receiver.accept(message, audio);
        delegate.onAudioReady();
      },
      onFailure: delegate.onCodecsChange,
    });
  }

  /** How many seconds ahead this stream is sent. */
  get lead() {
    return this.#stream.lead;
  }

  /** The codecs to ask for, in order of preference. */
  get codecs() {
    return this.#ladder.codecs(this.decoders.hasOpus);
  }

  /** @param {boolean} prefersPcm */
  preferPcm(prefersPcm) {
    this.#ladder.preferPcm(prefersPcm);
    this.#delegate.onCodecsChange();
  }

  /** @param {State} state */
  applyState(state) {
    if (state.splice.epoch !== this.#epoch) this.#ladder.epochChanged();
    this.#epoch = state.splice.epoch;
    this.#stream = streamOf(state);
    this.#ladder.setStream(this.#stream);
    this.receiver.stream.reserve(this.lead);
    this.receiver.applyState(state);
  }

  /**
   * @param {AudioMessage} message
   * @param {ServerClock | null} clock Null while it cannot be trusted to show that audio is late.
   */
  receive(message, clock) {
    this.codec = message.codec;
    this.decoders.decode(message);
    if (clock?.isReady) this.#judgeLink(message, clock);
  }

  linkStalled() {
    this.#ladder.stalled();
  }

  /** Drops all audio, whether decoded or not. */
  reset() {
    this.decoders.reset();
    this.receiver.reset();
    this.playout.realign();
  }

  /**
   * @param {AudioMessage} message
   * @param {ServerClock} clock
   */
  #judgeLink(message, clock) {
    const time = this.#now();
    const end = message.start + (message.packets.length * PACKET_FRAMES) / STREAM_RATE;
    const buffered = end - clock.serverTime(time);
    const step = this.decoders.hasOpus ? this.#ladder.observe({ time, buffered }) : null;
    const isBacklog = buffered < -MAX_LATENESS && !this.#stream.behind;
    if (step === "down" || isBacklog) this.#delegate.onBacklog();
    else if (step === "up") this.#delegate.onCodecsChange();
  }
}
