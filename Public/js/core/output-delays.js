import { clamp } from "./statistics.js";

/**
 * All that a page can see of the output that it plays to. Times are in seconds.
 * @typedef {object} ObservedOutput
 * @property {string | null} name Browsers give it only to a page that may use the microphone.
 * @property {number} latency As the browser reports it, or else the default.
 * @property {boolean} isAdded The page adds that latency itself, as the timestamps leave it out.
 * @property {boolean} [isProvisional] The latency is the default only until the browser's report comes.
 *
 * An output's delay, and the latency that was in use when the delay was set.
 * @typedef {{ name: string | null, latency: number, delay: number }} KnownOutput
 *
 * @typedef {object} SavedDelays
 * @property {KnownOutput[]} outputs The most recently used comes first.
 * @property {number} delay The one in use.
 * @property {number | null} serverDelay The device's delay as the server last gave it.
 * @property {"delay" | "total" | null} pending Set while the delay waits for the sound to start,
 *   which shows the output that it belongs to. A "total" includes that output's latency.
 *
 * @typedef {object} DelaysDelegate
 * @property {() => SavedDelays} load
 * @property {(saved: SavedDelays) => void} save
 * @property {(delay: number) => void} send The server should hold this delay from now on.
 */

/**
 * Reports of one output's latency differ by up to 25 ms from start to start. Bluetooth's is at least
 * 100 ms more than a wire's.
 */
const SAME_OUTPUT_TOLERANCE = 0.05;
/** Another output must be seen for this long before its delay takes over. */
const SWITCH_DELAY = 1.5;
const MAX_OUTPUTS = 8;
const MAX_DELAY = 1;

/** @type {SavedDelays} */
export const NO_DELAYS = { outputs: [], delay: 0, serverDelay: 0, pending: null };
/**
 * For a device that last ran version 0.1. That version added no latency, so the device's delay
 * includes the latency.
 * @type {SavedDelays}
 */
export const DELAYS_FROM_0_1 = { outputs: [], delay: 0, serverDelay: null, pending: "total" };

/**
 * Keeps a delay for each of a device's outputs. The server holds only the one that is in use.
 *
 * A delay was found by ear or by microphone on top of one report of the latency. A browser may report
 * another after a restart, though the sound is no later. So that first report is kept and used again.
 */
export class OutputDelays {
  #state;
  /** @type {ObservedOutput | null} */
  #observed = null;
  /**
   * Null for an output without a delay, and undefined while it is not known which output plays.
   * @type {KnownOutput | null | undefined}
   */
  #current;
  /** The kept latency minus the reported one. */
  #correction = 0;
  /** @type {{ output: KnownOutput | null, since: number } | null} */
  #candidate = null;
  #delegate;

  /** @param {DelaysDelegate} delegate */
  constructor(delegate) {
    this.#delegate = delegate;
    this.#state = structuredClone(delegate.load());
  }

  /** The present output's latency beyond what the browser reports. */
  get delay() {
    return this.#state.delay;
  }

  /** How much earlier than its clock readings say this device must play. */
  get advance() {
    const { outputs, delay, pending } = this.#state;
    if (!this.#observed?.isAdded || pending === "total") return delay;
    const { latency, isProvisional } = this.#observed;
    if (!isProvisional) return latency + this.#correction + delay;
    // The output is most likely the one that this delay was last used for.
    return (outputs[0]?.delay === delay ? outputs[0].latency : latency) + delay;
  }

  /** @param {number} serverDelay A delay that has changed belongs to the present output. */
  applyServerDelay(serverDelay) {
    // Another tab of this device may be playing, and may have saved newer delays.
    if (this.#current === undefined) this.#state = structuredClone(this.#delegate.load());
    const state = this.#state;
    const previous = state.serverDelay;
    state.serverDelay = serverDelay;
    if (previous === null) {
      state.delay = serverDelay;
      if (serverDelay === 0) state.pending = null;
    } else if (serverDelay !== state.delay && serverDelay === previous) {
      // This device's own change has not reached the server.
      this.#delegate.send(state.delay);
    } else if (serverDelay !== state.delay) {
      state.delay = serverDelay;
      state.pending = "delay";
      this.pin();
    }
    this.#delegate.save(state);
  }

  /**
   * Call this often while the sound runs.
   * @param {ObservedOutput} observed
   * @param {number} time
   */
  observe(observed, time) {
    this.#observed = observed;
    if (observed.isProvisional) return;
    const output = this.#match(observed);
    if (this.#candidate?.output !== output) this.#candidate = { output, since: time };
    // An added latency is exact from the first reading. One from timestamps takes time to average.
    const isFirstAndExact = this.#current === undefined && observed.isAdded;
    if (!isFirstAndExact && time - this.#candidate.since < SWITCH_DELAY) return;
    if (this.#state.pending) this.#assignPending(observed);
    else if (output !== this.#current) this.#switchTo(output, observed);
  }

  /** The sound has stopped, and may come back on another output. */
  outputStopped() {
    this.#current = undefined;
    this.#candidate = null;
  }

  /** Saves the present output's delay together with its latency, as after a measurement. */
  pin() {
    if (this.#observed && this.#current !== undefined) this.#recordOutput(this.#observed);
  }

  /** @param {ObservedOutput} observed */
  #match(observed) {
    const { name } = observed;
    const { outputs } = this.#state;
    const named = outputs.find((each) => name !== null && each.name === name);
    const unnamed = outputs.filter((each) => name === null || each.name === null);
    return named ?? unnamed.find((each) => isNear(each, observed)) ?? null;
  }

  /** @param {ObservedOutput} observed */
  #assignPending(observed) {
    if (this.#state.pending === "total" && observed.isAdded)
      this.#setAndSend(this.delay - observed.latency);
    this.#recordOutput(observed);
  }

  /** @param {ObservedOutput} observed */
  #recordOutput(observed) {
    const output = this.#match(observed) ?? { name: null, latency: observed.latency, delay: 0 };
    if (output !== this.#current) this.#select(output, observed);
    output.name = observed.name ?? output.name;
    output.latency = observed.latency + this.#correction;
    output.delay = this.delay;
    this.#state.pending = null;
    this.#delegate.save(this.#state);
  }

  /**
   * @param {KnownOutput | null} output
   * @param {ObservedOutput} observed
   */
  #switchTo(output, observed) {
    this.#select(output, observed);
    this.#setAndSend(output?.delay ?? 0);
    this.#delegate.save(this.#state);
  }

  /**
   * @param {KnownOutput | null} output
   * @param {ObservedOutput} observed
   */
  #select(output, observed) {
    this.#current = output;
    this.#correction = 0;
    if (!output) return;
    if (observed.isAdded && isNear(output, observed))
      this.#correction = output.latency - observed.latency;
    const others = this.#state.outputs.filter((each) => each !== output);
    this.#state.outputs = [output, ...others].slice(0, MAX_OUTPUTS);
  }

  /** @param {number} delay */
  #setAndSend(delay) {
    if (delay === this.delay) return;
    this.#state.delay = roundDelay(clamp(delay, -MAX_DELAY, MAX_DELAY));
    this.#delegate.send(this.delay);
  }
}

/**
 * @param {KnownOutput} known
 * @param {ObservedOutput} observed
 */
function isNear(known, observed) {
  return Math.abs(known.latency - observed.latency) < SAME_OUTPUT_TOLERANCE;
}

/**
 * Rounds to a tenth of a millisecond, which the server gives back unchanged.
 * @param {number} delay
 */
export function roundDelay(delay) {
  return Math.round(1e4 * delay) / 1e4;
}
