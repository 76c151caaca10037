import { maxAudioInterval } from "../core/lead.js";
import { READING_INTERVAL, Synchroniser } from "../core/synchroniser.js";
import { fadeLevel } from "../core/timeline.js";
import { isSameJson } from "../core/topics.js";

/** @import { OutputDelays } from "../core/output-delays.js" */
/** @import { ServerClock } from "../core/server-clock.js" */
/** @import { Fade, Member, Signal, State, Voice } from "../wire/messages.js" */
/** @import { AudioOutput } from "./audio-output.js" */
/** @import { Pipeline } from "./pipeline.js" */
/** @import { Recovery } from "./recovery.js" */
/** @import { SignalPlayer } from "./signal-player.js" */

const SECONDS_BETWEEN_SCHEDULES = 0.045;
/** A timer that is this many seconds late is being throttled by the browser. */
const MAX_TIMER_LATENESS = 0.1;

/**
 * @typedef {object} PlayerParts
 * @property {AudioOutput} output
 * @property {Pipeline[]} pipelines One for each stream. They sound together.
 * @property {SignalPlayer} signals
 * @property {Recovery} recovery
 * @property {OutputDelays} delays
 * @property {() => number} now Local time.
 *
 * @typedef {object} PlayerDelegate
 * @property {() => ServerClock} serverClock
 * @property {() => void} onStateChange The browser allowed or stopped sound.
 */

/** Plays its pipelines and the room's test sounds on one output, in time with the server. */
export class Player {
  output;
  sync;
  #pipelines;
  #signals;
  #recovery;
  #delays;
  #now;
  #delegate;
  /** @type {number | undefined} */
  #memberId;
  /** @type {Signal | null} */
  #roomSignal = null;
  /** @type {Signal | null} */
  #ownSignal = null;
  /** The delay with which the tones were scheduled. */
  #signalsDelay = 0;
  /** @type {Voice | null} */
  #voice = null;
  #isDuckingDue = false;
  #roomVolume = 1;
  /** @type {Fade | null} */
  #fade = null;
  #isFading = false;
  #isClosed = false;
  #lastScheduleAt = 0;
  #lastAudioAt = -Infinity;
  #lastTimerAt;
  #isFallbackTickPending = false;
  #timer = 0;
  /** In seconds. */
  #tickInterval = 0;

  /**
   * @param {PlayerParts} parts
   * @param {PlayerDelegate} delegate
   */
  constructor({ output, pipelines, signals, recovery, delays, now }, delegate) {
    this.output = output;
    this.#pipelines = pipelines;
    this.#signals = signals;
    this.#recovery = recovery;
    this.#delays = delays;
    this.#now = now;
    this.#delegate = delegate;
    const playouts = pipelines.map(({ playout }) => playout);
    this.sync = new Synchroniser(output, playouts, delays, now);
    this.#lastTimerAt = now();
    this.#setTimer();
    output.addEventListener("statechange", () => this.#outputStateChanged());
    output.addEventListener("devicechange", () => this.#readOutputName());
    this.#readOutputName();
  }

  get isSounding() {
    const { isRunning, earliestFrame } = this.output;
    if (!isRunning || this.sync.clockReader.isStalled) return false;
    return this.#pipelines.some(({ playout }) => playout.isSoundingAt(earliestFrame));
  }

  /** No sound can come without a tap. */
  get isStopped() {
    return !this.output.isRunning || this.#recovery.isStuck;
  }

  get isSilencedByUser() {
    return this.#recovery.isSilencedByUser;
  }

  /** The output has played, and then a call, another app or a stalled clock stopped it. */
  get isInterrupted() {
    return this.#recovery.isInterrupted;
  }

  /** Seconds from now until new audio could be heard. */
  get responseTime() {
    const { earliestFrame, sampleRate, context } = this.output;
    const untilRendered = earliestFrame / sampleRate - context.currentTime;
    return Math.max(untilRendered + this.sync.latency, 0);
  }

  /** Call this from a tap. */
  start() {
    return this.#recovery.start();
  }

  stop() {
    return this.#recovery.stop();
  }

  /** Resumes after a call or another app has taken the output. The browser may still want a tap. */
  recover() {
    this.#recovery.recover();
  }

  /** @param {Member} member This device. */
  applyMember({ id, channel }) {
    this.#memberId = id;
    this.output.setChannel(channel);
  }

  /** @param {State} state */
  applyState(state) {
    const clock = this.#delegate.serverClock();
    this.#roomVolume = state.options.volume;
    this.#fade = state.fade ?? null;
    this.#applyRoomVolume(clock.isReady ? clock.serverTime(this.#now()) : state.at);
    for (const pipeline of this.#pipelines) pipeline.applyState(state);
    const isNewSignal = state.signal?.start !== this.#roomSignal?.start;
    const hasTurn = state.signal?.turns.some(({ member }) => member === this.#memberId);
    // A tuning measures this device as it plays now, even if its delay then stays the same.
    if (isNewSignal && hasTurn) this.#readOutputName().then(() => this.#delays.pin());
    this.#roomSignal = state.signal;
    this.#isDuckingDue ||= !isSameJson(this.#voice, state.voice ?? null);
    this.#voice = state.voice ?? null;
    this.#applySignal();
  }

  /** @param {Signal | null} signal Plays on this device alone, in place of the room's. */
  playOwnSignal(signal) {
    this.#ownSignal = signal;
    this.#applySignal();
  }

  /** Call this when a pipeline has new audio. */
  audioReady() {
    this.#lastAudioAt = this.#now();
    this.#tickWithoutTimer();
    this.#schedule();
  }

  /** Drops all audio, as when the server has restarted. The player is silent until more comes. */
  reset() {
    for (const pipeline of this.#pipelines) pipeline.reset();
  }

  close() {
    this.#isClosed = true;
    clearInterval(this.#timer);
    this.reset();
    return this.output.close();
  }

  /** A test sound and a fade need quick ticks, whatever the clock does. */
  #setTimer() {
    const isBusy = this.#signals.isDue || this.#isFading;
    const interval = isBusy ? READING_INTERVAL.quick : this.sync.readingInterval;
    if (interval === this.#tickInterval || this.#isClosed) return;
    this.#tickInterval = interval;
    clearInterval(this.#timer);
    this.#timer = setInterval(() => {
      this.#lastTimerAt = this.#now();
      this.#tick();
    }, 1000 * interval);
  }

  #applySignal() {
    this.#signals.set(this.#ownSignal ?? this.#roomSignal, this.#memberId);
    this.#setTimer();
    this.#schedule();
  }

  #outputStateChanged() {
    this.sync.outputChanged();
    this.#setTimer();
    this.#signals.reschedule();
    this.#isDuckingDue ||= this.#voice !== null;
    this.#recovery.stateChanged();
    this.#delegate.onStateChange();
  }

  async #readOutputName() {
    this.sync.outputName = await this.output.readName();
  }

  /**
   * A hidden tab's timers may fire only once a minute, but a sound's "ended" event comes on time.
   * So while the timer is late and there is audio to play, short silent sounds drive the ticks.
   */
  #tickWithoutTimer() {
    const now = this.#now();
    const isTimerLate = now - this.#lastTimerAt > this.#tickInterval + MAX_TIMER_LATENESS;
    const hasAudio = this.#pipelines.some(
      ({ lead }) => now - this.#lastAudioAt < maxAudioInterval(lead),
    );
    if (!isTimerLate || !hasAudio || this.#isFallbackTickPending || !this.output.isRunning) return;
    this.#isFallbackTickPending = true;
    this.output.afterSilence(this.#tickInterval, () => {
      this.#isFallbackTickPending = false;
      this.#tick();
      this.#tickWithoutTimer();
    });
  }

  #tick() {
    if (!this.output.isRunning) return;
    this.sync.readClock();
    this.#recovery.checkClock(this.sync.clockReader.stillFor);
    if (this.#now() - this.#lastScheduleAt >= SECONDS_BETWEEN_SCHEDULES) this.#schedule();
    this.#setTimer();
  }

  #schedule() {
    if (!this.output.isRunning) return;
    const clock = this.#delegate.serverClock();
    const areClocksKnown = this.sync.schedule(clock);
    if (!areClocksKnown) return;
    this.#lastScheduleAt = this.#now();
    if (this.#delays.delay !== this.#signalsDelay) this.#signals.reschedule();
    this.#signalsDelay = this.#delays.delay;
    const frameAt = (/** @type {number} */ serverTime) => this.sync.outputFrame(clock, serverTime);
    this.#signals.schedule(frameAt);
    if (this.#isDuckingDue) this.#duck(frameAt);
    if (this.#fade) this.#applyRoomVolume(clock.serverTime(this.#now()));
  }

  /** @param {number} serverTime */
  #applyRoomVolume(serverTime) {
    const fade = this.#fade;
    this.#isFading = fade !== null && fade.start <= serverTime && serverTime < fade.end;
    this.output.setRoomGain((this.#roomVolume * fadeLevel(fade, serverTime)) ** 2);
  }

  /** @param {(serverTime: number) => number} frameAt */
  #duck(frameAt) {
    this.#isDuckingDue = false;
    if (!this.#voice) return this.output.duck(1, 0, null);
    const { musicGain, duckAt, end } = this.#voice;
    this.output.duck(musicGain, frameAt(duckAt), end === null ? null : frameAt(end));
  }
}
