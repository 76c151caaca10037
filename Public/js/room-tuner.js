import { Microphone } from "./audio/microphone.js";
import { declareAudioSession } from "./audio/phone-session.js";
import { ChirpDetector } from "./core/chirp-analysis.js";
import { errorText, t } from "./core/language.js";
import { findWavering, tuneDevices } from "./core/tuning.js";
import { sleep } from "./net/local-time.js";

/** @import { TuttiClient } from "./client.js" */
/** @import { Arrival, TuningProblem, TuningResult } from "./core/tuning.js" */
/** @import { Intent, Member, Signal, Turn } from "./wire/messages.js" */

/**
 * @typedef {TuningProblem | "optedOut" | "left" | "changed" | "refused"} RowProblem
 *
 * @typedef {object} TuningRow
 * @property {Member} member The member as it was before the tuning.
 * @property {Arrival[]} arrivals
 * @property {number} chirps How many of its chirps have been listened for.
 * @property {{ delay: number, isReference: boolean } | { problem: RowProblem } | null} result
 */

// All times are in seconds.

/** Opening a microphone can move this device's own latency, which takes a while to follow. */
const SETTLING = 1;
/** A chirp is looked for from this long before it is due, until this long after. */
const SEARCH = { before: 1, after: 1.3 };
/** The microphone has failed if its recording is this far behind. */
const MAX_RECORDING_LAG = 3;
const POLL = 0.05;
/** The server takes 10 changes a second. */
const CHANGE_INTERVAL = 0.11;
const SILENCE = 1e-4;
/** A snapclient that has lost its step can take more than one repeat to steer back. */
const MAX_REPEATS = 3;

/**
 * Has each device in the room chirp in turn, listens with this device's microphone, and sets the
 * delays that bring them together. Make a new tuner for each run.
 */
export class RoomTuner {
  /** @type {TuningRow[]} */
  rows = [];
  /** From 0 to 1. */
  progress = 0;
  #isStopped = false;
  /** @type {Map<string, ChirpDetector>} */
  #detectors = new Map();
  #client;
  #onChange;

  /**
   * @param {TuttiClient} client A DJ's client, on a device with a microphone.
   * @param {() => void} onChange
   */
  constructor(client, onChange) {
    this.#client = client;
    this.#onChange = onChange;
  }

  /** The rows whose delay has been changed. */
  get changed() {
    return this.rows.flatMap(({ member, result }) =>
      result && "delay" in result && result.delay !== member.delay
        ? [{ member, delay: result.delay }]
        : [],
    );
  }

  /** Tunes the room. If listening is cut short, no delay changes and the error says why. */
  async run() {
    this.#listDevices();
    const period = await this.#listenWithMicrophone();
    const rows = this.#undecided;
    for (const [index, result] of tuneDevices(this.#heardDevices, period).entries()) {
      rows[index].result = await this.#apply(rows[index].member, result);
      this.#onChange();
    }
  }

  stop() {
    this.#isStopped = true;
  }

  /**
   * Restores the delays from before the tuning. Returns the members whose delay could not be
   * restored.
   */
  async undo() {
    const kept = [];
    for (const { member, delay } of this.changed) {
      const problem = await this.#setDelay(member, delay, member.delay);
      if (problem) kept.push(member);
    }
    this.rows = [];
    return kept;
  }

  get #undecided() {
    return this.rows.filter(({ result }) => result === null);
  }

  get #heardDevices() {
    return this.#undecided.map(({ member, arrivals }) => ({
      delay: member.delay,
      arrivals,
      isOwn: member.id === this.#client.me?.id,
    }));
  }

  #listDevices() {
    const { me, members, isListening } = this.#client;
    const others = members?.members.filter((member) => member.id !== me?.id) ?? [];
    const devices = me && isListening ? [me, ...others] : others;
    this.rows = devices.slice(0, members?.members.length).map((member) => ({
      member,
      arrivals: [],
      chirps: 0,
      result: member === me || member.remoteControl ? null : { problem: "optedOut" },
    }));
    this.#onChange();
    if (this.#undecided.length < 2)
      throw new Error(t("Tuning needs at least two devices that DJs may adjust."));
  }

  /** Returns the period of the chirps. */
  async #listenWithMicrophone() {
    declareAudioSession("play-and-record");
    try {
      const microphone = await Microphone.open().catch((error) => {
        throw new Error(describeMicrophoneError(error));
      });
      return await this.#listen(microphone).finally(() => microphone.close());
    } finally {
      declareAudioSession("playback");
    }
  }

  /** @param {Microphone} microphone */
  async #listen(microphone) {
    await sleep(SETTLING);
    this.#checkRunning();
    // Devices may have come or gone while the browser asked for the microphone.
    this.#listDevices();
    const period = await this.#hearDevices(microphone, this.#undecided);
    for (let repeat = 0; repeat < MAX_REPEATS; repeat++)
      await this.#hearWaveringAgain(microphone, period);
    return period;
  }

  /**
   * A device that stumbled for a moment gets another chance.
   * @param {Microphone} microphone
   * @param {number} period
   */
  async #hearWaveringAgain(microphone, period) {
    const rows = this.#undecided;
    const { wavering, base } = findWavering(this.#heardDevices, period);
    const again = wavering.map((index) => rows[index]).filter((row) => !this.#hasLeft(row.member));
    if (again.length === 0 || this.#hasLeft(rows[base].member)) return;
    for (const row of again) {
      row.arrivals = [];
      row.chirps = 0;
    }
    await this.#hearDevices(microphone, [rows[base], ...again]);
  }

  /**
   * Has some devices chirp, and notes the arrivals in their rows. Returns the period of the chirps.
   * @param {Microphone} microphone
   * @param {TuningRow[]} rows
   */
  async #hearDevices(microphone, rows) {
    const signal = await this.#startChirps(rows.map(({ member }) => member.id));
    try {
      await this.#hearChirps(microphone, signal);
    } finally {
      if (this.#isPlaying(signal)) this.#client.send({ type: "signal", sound: "off" });
    }
    return signal.period;
  }

  /** @param {Member["id"][]} members */
  async #startChirps(members) {
    const { outcome, error } = await this.#client.send({
      type: "signal",
      sound: "tuning",
      members,
    });
    if (outcome !== "applied")
      throw new Error(error ? errorText(error) : t("The server cannot be reached."));
    const signal = this.#client.state?.signal;
    if (signal?.turns.map(({ member }) => member).join() !== members.join())
      throw new Error(t("Someone started another test sound."));
    return signal;
  }

  /**
   * @param {Microphone} microphone
   * @param {Signal} signal
   */
  async #hearChirps(microphone, signal) {
    if (microphone.frames === 0) await sleep(SETTLING);
    if (microphone.frames === 0) throw new Error(t("The microphone does not record."));
    const { sampleRate } = microphone;
    const origin = this.#client.connection.clock.serverTime(microphone.startedAt);
    const chirps = Array.from({ length: signal.count }, (_, round) =>
      signal.turns.map((turn) => ({
        turn,
        due: signal.first + round * signal.period + turn.offset,
      })),
    ).flat();
    let hasSound = false;
    for (const [index, { turn, due }] of chirps.entries()) {
      const from = Math.round((due - SEARCH.before - origin) * sampleRate);
      const count = Math.round((SEARCH.before + SEARCH.after + turn.length) * sampleRate);
      while (microphone.frames < from + count) {
        await sleep(POLL);
        this.#checkRunning(signal);
        if (this.#client.serverTime > due + SEARCH.after + MAX_RECORDING_LAG)
          throw new Error(t("The microphone stopped recording."));
      }
      const recording = microphone.read(from, count);
      hasSound ||= recording.some((sample) => Math.abs(sample) > SILENCE);
      const frame = this.#detector(turn, sampleRate, count).find(recording);
      const row = /** @type {TuningRow} */ (
        this.rows.find(({ member }) => member.id === turn.member)
      );
      if (frame !== null)
        row.arrivals.push({ due, lag: origin + (from + frame) / sampleRate - due });
      row.chirps += 1;
      this.progress = (index + 1) / chirps.length;
      this.#onChange();
    }
    if (!hasSound) throw new Error(t("The microphone heard nothing. It may be muted."));
  }

  /**
   * @param {Turn} turn
   * @param {number} sampleRate
   * @param {number} frames
   */
  #detector(turn, sampleRate, frames) {
    const shape = [turn.from, turn.to, turn.length].join();
    const detector = this.#detectors.get(shape) ?? new ChirpDetector(turn, sampleRate, frames);
    this.#detectors.set(shape, detector);
    return detector;
  }

  /** @param {Signal} signal */
  #isPlaying(signal) {
    return this.#client.state?.signal?.start === signal.start;
  }

  /** @param {Signal} [signal] */
  #checkRunning(signal) {
    if (this.#isStopped) throw new Error(t("Stopped."));
    // The last chirps are still being heard when the signal ends by itself.
    const isDue = signal && this.#client.serverTime < signal.first + signal.count * signal.period;
    if (isDue && !this.#isPlaying(signal)) throw new Error(t("Someone stopped the test sound."));
  }

  /**
   * Stores a measured delay, and returns what to show for the device.
   * @param {Member} member
   * @param {TuningResult} result
   */
  async #apply(member, result) {
    if ("problem" in result) return result;
    const problem = await this.#setDelay(member, member.delay, result.delay);
    return problem ? { problem } : result;
  }

  /**
   * Sets a member's delay. Returns the problem that prevented that, or null.
   * @param {Member} member
   * @param {number} expected The delay that the member should have now.
   * @param {number} delay
   * @returns {Promise<RowProblem | null>}
   */
  async #setDelay(member, expected, delay) {
    if (this.#hasLeft(member)) return "left";
    if (this.#isListComplete && this.#present(member)?.delay !== expected) return "changed";
    if (delay === expected) return null;
    /** @type {Intent} */
    const intent = { type: "configure", member: member.id, delay };
    const [{ outcome }] = await Promise.all([this.#client.send(intent), sleep(CHANGE_INTERVAL)]);
    return outcome === "applied" ? null : "refused";
  }

  /** In a crowd the list is partial and stale, so only the server can tell that a device has left. */
  get #isListComplete() {
    const { members } = this.#client;
    return members?.count === members?.members.length;
  }

  /** @param {Member} member */
  #present({ id }) {
    const { me, members } = this.#client;
    return id === me?.id ? me : members?.members.find((member) => member.id === id);
  }

  /** @param {Member} member */
  #hasLeft(member) {
    return this.#isListComplete && !this.#present(member);
  }
}

/** @param {Error} error */
function describeMicrophoneError(error) {
  if (error.name === "NotAllowedError")
    return t("The browser did not allow the microphone. Allow it for this page, and try again.");
  if (error.name === "NotFoundError") return t("This device has no microphone.");
  return t("The microphone did not open ({detail}).", { detail: error.message });
}
