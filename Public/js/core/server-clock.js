import { clamp, median } from "./statistics.js";

/** Probes older than this many seconds are forgotten, as crystals wander. */
const WINDOW_SECONDS = 60;
const MAX_PROBES = 200;
/** This many probes are kept however old, as a hidden, silent tab may probe only once a minute. */
const MIN_PROBES = 8;
/** How far two computers' clock rates differ: typically, and at most. */
const TYPICAL_DRIFT = 50e-6;
const MAX_DRIFT = 1e-3;
/** Timers rounded to 1 ms can make probes contradict each other by this much, in seconds. */
const TOLERATED_OVERLAP = 0.002;
const MIN_JITTER = 0.0001;

/**
 * Neither leg of a probe can take less than no time, so each one puts a floor and a ceiling on
 * server time minus local time.
 * @typedef {{ time: number, floor: number, ceiling: number }} Probe
 */

/**
 * Server time against the local monotonic clock, both in seconds: the line through the middle of
 * the widest corridor between all floors and ceilings. Only the fastest trip in each direction
 * shapes it, so slow ones do no harm.
 */
export class ServerClock {
  /** @type {Probe[]} */
  #probes = [];
  #origin = 0;
  #offset = 0;
  #drift = 0;
  #corridor = 0;
  #jitter = 0;

  /** One probe can be far out, if the page was busy when its reply came. */
  get isReady() {
    return this.#probes.length >= 3;
  }

  /** The typical round trip, in seconds. */
  get roundTrip() {
    return Math.max(this.#corridor, 0) + 2 * this.#jitter;
  }

  /** The likely error in seconds, if both directions are equally fast. */
  get uncertainty() {
    return (3 * this.#jitter) / Math.max(this.#probes.length, 1);
  }

  /** Seconds to wait before the next probe. More probes make up for a jittery link. */
  get probeInterval() {
    const count = this.#probes.length;
    if (count < 8) return 0.03;
    if (count < 24 || this.uncertainty > 0.0005) return 0.2;
    return this.uncertainty > 0.00015 ? 0.5 : 2;
  }

  /** @param {number} localTime */
  serverTime(localTime) {
    return localTime + this.#offset + this.#drift * (localTime - this.#origin);
  }

  /**
   * @param {{ sent: number, received: number, replied: number }} reply `sent` is local time.
   * @param {number} arrived Local time.
   */
  add({ sent, received, replied }, arrived) {
    this.#probes.push({
      time: (sent + arrived) / 2,
      floor: replied - arrived,
      ceiling: received - sent,
    });
    const recent = this.#probes.filter((probe) => probe.time > sent - WINDOW_SECONDS).length;
    this.#probes = this.#probes.slice(-clamp(recent, MIN_PROBES, MAX_PROBES));
    this.#origin = arrived;
    this.#fit();
    // No line fits when a clock has stepped, as it does when a device sleeps.
    while (this.#corridor < -TOLERATED_OVERLAP && this.#probes.length > 1) {
      this.#probes.splice(0, this.#probes.length >> 1);
      this.#fit();
    }
  }

  #fit() {
    const trips = this.#probes.map((probe) => probe.ceiling - probe.floor);
    this.#jitter = Math.max((median(trips) - Math.min(...trips)) / 2, MIN_JITTER);
    // With exponential delays, this is the log-probability of a drift given the probes. It is
    // concave, so a ternary search finds its peak.
    const score = (/** @type {number} */ drift) => {
      const { floor, ceiling } = this.#bounds(drift);
      return (trips.length * (ceiling - floor)) / this.#jitter - (drift / TYPICAL_DRIFT) ** 2 / 2;
    };
    let low = -MAX_DRIFT;
    let high = MAX_DRIFT;
    while (high - low > 1e-7) {
      const third = (high - low) / 3;
      if (score(low + third) < score(high - third)) low += third;
      else high -= third;
    }
    this.#drift = (low + high) / 2;
    const { floor, ceiling } = this.#bounds(this.#drift);
    this.#offset = (floor + ceiling) / 2;
    this.#corridor = ceiling - floor;
  }

  /** @param {number} drift */
  #bounds(drift) {
    let floor = -Infinity;
    let ceiling = Infinity;
    for (const probe of this.#probes) {
      const shift = drift * (probe.time - this.#origin);
      floor = Math.max(floor, probe.floor - shift);
      ceiling = Math.min(ceiling, probe.ceiling - shift);
    }
    return { floor, ceiling };
  }
}
