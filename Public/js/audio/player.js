import { CodecLadder } from "../core/codec-ladder.js";
import { PACKET_FRAMES, STREAM_RATE } from "../core/stream.js";
import { Synchroniser } from "../core/synchroniser.js";
import { localTime } from "../net/local-time.js";
import { AudioOutput } from "./audio-output.js";
import { outputName } from "./context.js";
import { Decoders } from "./decoders.js";
import { Recovery } from "./recovery.js";
import { SignalPlayer } from "./signal-player.js";

/** @import { OutputDelays } from "../core/output-delays.js" */
/** @import { ServerClock } from "../core/server-clock.js" */
/** @import { AudioMessage } from "../wire/audio-message.js" */
/** @import { Codec, Member, Signal, State } from "../wire/messages.js" */

/** Single readings of the audio clock scatter, so it takes many. */
const TICK_MS = 10;
const SECONDS_BETWEEN_SCHEDULES = 0.045;
/** Audio this many seconds late is a backlog, from a sleep or a freeze, and not worth reading. */
const HOPELESSLY_LATE = 3;
/** A timer this many seconds late is being throttled. It is stood in for while audio comes. */
const THROTTLED = 0.1;
const STAND_IN_SECONDS = 8;

/**
 * @typedef {object} PlayerDelegate
 * @property {() => ServerClock} serverClock
 * @property {() => void} onStateChange The browser allowed or stopped sound.
 * @property {() => void} onCodecsChange
 * @property {() => void} onBacklog What is still on its way should be thrown away.
 */

/** Turns a room's audio messages into sound. */
export class Player {
  output = new AudioOutput();
  sync;
  decoders;
  /** @type {Codec | null} */
  codec = null;
  #ladder = new CodecLadder();
  #signals = new SignalPlayer(this.output);
  #recovery = new Recovery(this.output.context);
  /** @type {{ room: Signal | null, own: Signal | null, member?: number }} */
  #signal = { room: null, own: null };
  /** The delay with which the tones were scheduled. */
  #signalsDelay = 0;
  #epoch = -1;
  #lastSchedule = 0;
  #lastAudio = -Infinity;
  #lastTimer = localTime();
  #isStandingIn = false;
  #timer = setInterval(() => {
    this.#lastTimer = localTime();
    this.#tick();
  }, TICK_MS);
  #delays;
  #delegate;

  /**
   * @param {OutputDelays} delays
   * @param {PlayerDelegate} delegate
   */
  constructor(delays, delegate) {
    this.#delays = delays;
    this.#delegate = delegate;
    this.sync = new Synchroniser(this.output, delays, localTime);
    this.decoders = new Decoders({
      onDecoded: (message, audio) => {
        this.sync.receiver.accept(message, audio);
        this.#schedule();
      },
      onFailure: delegate.onCodecsChange,
    });
    this.output.context.onstatechange = () => {
      this.sync.outputChanged();
      this.#signals.reschedule();
      this.#recovery.stateChanged();
      delegate.onStateChange();
    };
    navigator.mediaDevices?.addEventListener("devicechange", this.#nameOutput);
    this.#nameOutput();
  }

  /** In order of preference. */
  get codecs() {
    return this.#ladder.codecs(this.decoders.hasOpus);
  }

  get isSounding() {
    const { isRunning, earliestFrame } = this.output;
    const { clockReader, playout } = this.sync;
    return isRunning && !clockReader.isStalled && playout.isSoundingAt(earliestFrame);
  }

  /** No sound can come without a tap. */
  get isStopped() {
    return !this.output.isRunning || this.#recovery.isStuck;
  }

  get isSilencedByUser() {
    return this.#recovery.isSilencedByUser;
  }

  /** It has played, and then a call, another app or a stalled clock stopped it. */
  get isInterrupted() {
    return this.#recovery.isInterrupted;
  }

  /** From now, how long until new audio could be heard, in seconds. */
  get responseTime() {
    const { earliestFrame, sampleRate, context } = this.output;
    const unheard = earliestFrame / sampleRate - context.currentTime;
    return Math.max(unheard + this.sync.latency, 0);
  }

  /** Call it from a tap. */
  start() {
    return this.#recovery.start();
  }

  stop() {
    return this.#recovery.stop();
  }

  /** After a call or another app has taken the output. It may still need a tap. */
  recover() {
    this.#recovery.recover();
  }

  /** @param {boolean} prefersPcm */
  prefer(prefersPcm) {
    this.#ladder.prefer(prefersPcm);
    this.#delegate.onCodecsChange();
  }

  /** @param {Member} member This device. */
  adopt({ id, channel }) {
    this.#signal.member = id;
    this.output.setChannel(channel);
  }

  /** @param {State} state */
  follow(state) {
    if (state.splice.epoch !== this.#epoch) this.#ladder.epochChanged();
    this.#epoch = state.splice.epoch;
    this.output.setRoomGain(state.options.volume ** 2);
    this.sync.receiver.applyState(state);
    const isNewSignal = state.signal?.start !== this.#signal.room?.start;
    const hasTurn = state.signal?.turns.some(({ member }) => member === this.#signal.member);
    // A tuning measures this device as it plays now, even if its delay then stays the same.
    if (isNewSignal && hasTurn) this.#nameOutput().then(() => this.#delays.pin());
    this.#signal.room = state.signal;
    this.playOwnSignal(this.#signal.own);
  }

  /** @param {Signal | null} signal For this device alone, in place of the room's. */
  playOwnSignal(signal) {
    this.#signal.own = signal;
    this.#signals.set(signal ?? this.#signal.room, this.#signal.member);
    this.#schedule();
  }

  /**
   * @param {AudioMessage} message
   * @param {boolean} canJudgeLateness
   */
  receive(message, canJudgeLateness) {
    this.#lastAudio = localTime();
    this.#standInForTimer();
    this.codec = message.codec;
    this.decoders.decode(message);
    const clock = this.#delegate.serverClock();
    const time = localTime();
    if (!clock.isReady || !canJudgeLateness) return;
    const lead =
      message.start +
      (message.packets.length * PACKET_FRAMES) / STREAM_RATE -
      clock.serverTime(time);
    const step = this.decoders.hasOpus ? this.#ladder.observe({ time, lead }) : null;
    if (step === "down" || lead < -HOPELESSLY_LATE) this.#delegate.onBacklog();
    else if (step === "up") this.#delegate.onCodecsChange();
  }

  linkStalled() {
    this.#ladder.stalled();
  }

  /** Falls silent until new audio comes, as when the server has restarted. */
  serverChanged() {
    this.decoders.reset();
    this.sync.serverChanged();
  }

  close() {
    clearInterval(this.#timer);
    navigator.mediaDevices?.removeEventListener("devicechange", this.#nameOutput);
    this.decoders.reset();
    return this.output.context.close();
  }

  #nameOutput = async () => {
    this.sync.outputName = await outputName();
  };

  /** A hidden tab's timers may fire once a minute, but the ends of sounds are not held back. */
  #standInForTimer() {
    const now = localTime();
    const isNeeded = now - this.#lastTimer > THROTTLED && now - this.#lastAudio < STAND_IN_SECONDS;
    if (!isNeeded || this.#isStandingIn || !this.output.isRunning) return;
    this.#isStandingIn = true;
    this.output.afterSilence(TICK_MS / 1000, () => {
      this.#isStandingIn = false;
      this.#tick();
      this.#standInForTimer();
    });
  }

  #tick() {
    if (!this.output.isRunning) return;
    this.sync.readClock();
    this.#recovery.checkClock(this.sync.clockReader.stillFor);
    if (localTime() - this.#lastSchedule >= SECONDS_BETWEEN_SCHEDULES) this.#schedule();
  }

  #schedule() {
    const clock = this.#delegate.serverClock();
    if (!this.output.isRunning || !this.sync.schedule(clock)) return;
    this.#lastSchedule = localTime();
    if (this.#delays.delay !== this.#signalsDelay) this.#signals.reschedule();
    this.#signalsDelay = this.#delays.delay;
    this.#signals.schedule((serverTime) => this.sync.outputFrame(clock, serverTime));
  }
}
