import { clamp } from "./statistics.js";

/**
 * All that a page can see of the output that it plays to. Times are in seconds.
 * @typedef {object} ObservedOutput
 * @property {string | null} name Browsers give it only to a page that may use the microphone.
 * @property {number} latency As the browser reports it.
 * @property {boolean} [isAssumed] The browser has reported none, so the latency is the default.
 * @property {boolean} isAdded The page adds that latency itself, as the timestamps leave it out.
 *
 * An output's delay, and the latency that was in use when it was set.
 * @typedef {{ name: string | null, latency: number, delay: number }} KnownOutput
 *
 * @typedef {object} SavedDelays
 * @property {KnownOutput[]} outputs The most recently used comes first.
 * @property {number | null} serverDelay The device's delay as the server last gave it.
 * @property {"delay" | "total" | null} pending Set while `serverDelay` waits for the sound to start,
 *   which shows the output that it belongs to. A "total" includes that output's latency.
 *
 * @typedef {object} DelaysDelegate
 * @property {(saved: SavedDelays) => void} save
 * @property {(delay: number) => void} send The server should hold this delay from now on.
 */

/**
 * Reports of one output's latency differ by up to 25 ms from start to start. Bluetooth's is at least
 * 100 ms more than a wire's.
 */
const SAME_OUTPUT = 0.05;
/** Another output must be seen for this long before its delay takes over. */
const STEADY = 1.5;
const MAX_OUTPUTS = 8;
const MAX_DELAY = 1;

/** @type {SavedDelays} */
export const NO_DELAYS = { outputs: [], serverDelay: 0, pending: null };
/**
 * For a device that last ran version 0.1. That added no latency, so its delay covers the latency too.
 * @type {SavedDelays}
 */
export const VERSION_1_DELAYS = { outputs: [], serverDelay: null, pending: "total" };

/**
 * Keeps a delay for each of a device's outputs. The server holds only the one that is in use.
 *
 * A delay was found by ear or by microphone on top of one report of the latency. A browser may report
 * another after a restart, though the sound is no later. So that first report is kept and used again.
 */
export class OutputDelays {
  /** How much later than it knows the present output is heard. */
  delay;
  #outputs;
  #serverDelay;
  #pending;
  /** @type {ObservedOutput | null} */
  #observed = null;
  /**
   * Null for an output without a delay, and undefined until an output has been seen.
   * @type {KnownOutput | null | undefined}
   */
  #current;
  /** The kept latency minus the reported one. */
  #correction = 0;
  /** @type {{ output: KnownOutput | null, since: number } | null} */
  #candidate = null;
  #delegate;

  /**
   * @param {SavedDelays} saved
   * @param {DelaysDelegate} delegate
   */
  constructor({ outputs, serverDelay, pending }, delegate) {
    this.#outputs = outputs.map((output) => ({ ...output }));
    this.#serverDelay = serverDelay;
    this.#pending = pending;
    this.#delegate = delegate;
    this.delay = serverDelay ?? 0;
  }

  /** How much earlier than its clock readings say this device must play. */
  get advance() {
    const latency = this.#observed?.isAdded ? this.#observed.latency + this.#correction : 0;
    return latency + this.delay;
  }

  /** @param {number} delay From the server. A new one is for the present output. */
  adopt(delay) {
    const previous = this.#serverDelay;
    this.#serverDelay = delay;
    if (previous === null) {
      this.delay = delay;
      if (delay === 0) this.#pending = null;
    } else if (delay !== previous && delay !== this.delay) {
      this.delay = delay;
      this.#pending = "delay";
      this.remember();
    }
    this.#save();
  }

  /**
   * Call it often while the sound runs.
   * @param {ObservedOutput} observed
   * @param {number} time
   */
  observe(observed, time) {
    // A correction to the default does not hold for the first real report.
    if (this.#observed?.isAssumed && !observed.isAssumed) this.#current = undefined;
    this.#observed = observed;
    const output = this.#match(observed);
    if (this.#candidate?.output !== output) this.#candidate = { output, since: time };
    // An added latency is exact from the first reading. One from timestamps takes time to average.
    const isFirstAndExact = this.#current === undefined && observed.isAdded;
    if (!isFirstAndExact && time - this.#candidate.since < STEADY) return;
    if (this.#pending) this.#assignPending(observed);
    else if (output !== this.#current) this.#switchTo(output, observed);
  }

  /** Keeps the present output's delay and latency as they are, as when they have been measured. */
  remember() {
    if (this.#observed && this.#current !== undefined) this.#store(this.#observed);
  }

  /** @param {ObservedOutput} observed */
  #match({ name, latency }) {
    const near = this.#outputs.filter((each) => Math.abs(each.latency - latency) < SAME_OUTPUT);
    const named = near.find((each) => name !== null && each.name === name);
    return named ?? near.find((each) => name === null || each.name === null) ?? null;
  }

  /** @param {ObservedOutput} observed */
  #assignPending(observed) {
    if (this.#pending === "total" && observed.isAdded) this.#change(this.delay - observed.latency);
    this.#store(observed);
  }

  /** @param {ObservedOutput} observed */
  #store(observed) {
    const output = this.#match(observed) ?? { name: null, latency: observed.latency, delay: 0 };
    if (output !== this.#current) this.#select(output, observed);
    output.name = observed.name ?? output.name;
    output.latency = observed.latency + this.#correction;
    output.delay = this.delay;
    this.#pending = null;
    this.#save();
  }

  /**
   * @param {KnownOutput | null} output
   * @param {ObservedOutput} observed
   */
  #switchTo(output, observed) {
    this.#select(output, observed);
    this.#change(output?.delay ?? 0);
    this.#save();
  }

  /**
   * @param {KnownOutput | null} output
   * @param {ObservedOutput} observed
   */
  #select(output, observed) {
    this.#current = output;
    this.#correction = output && observed.isAdded ? output.latency - observed.latency : 0;
    if (!output) return;
    const others = this.#outputs.filter((each) => each !== output);
    this.#outputs = [output, ...others].slice(0, MAX_OUTPUTS);
  }

  /** @param {number} delay */
  #change(delay) {
    if (delay === this.delay) return;
    this.delay = roundDelay(clamp(delay, -MAX_DELAY, MAX_DELAY));
    this.#delegate.send(this.delay);
  }

  #save() {
    this.#delegate.save({
      outputs: this.#outputs,
      serverDelay: this.#serverDelay,
      pending: this.#pending,
    });
  }
}

/**
 * To a tenth of a millisecond, which the server gives back unchanged.
 * @param {number} delay
 */
export function roundDelay(delay) {
  return Math.round(1e4 * delay) / 1e4;
}
