// Turns the times at which a microphone heard each device's chirps into delays. All in seconds.
import { roundDelay } from "./output-delays.js";
import { median } from "./statistics.js";

/**
 * One chirp that was heard: when it was due, and how much later it came. The lag includes the
 * microphone's own latency, which is unknown, drifts, and steps when a recording drops samples.
 * @typedef {{ due: number, lag: number }} Arrival
 *
 * @typedef {{ delay: number, arrivals: Arrival[], isOwn: boolean }} HeardDevice
 *
 * @typedef {"unheard" | "faint" | "unsteady" | "alone" | "outOfRange"} TuningProblem
 * @typedef {{ delay: number, isReference: boolean } | { problem: TuningProblem }} TuningResult
 */

/** A result needs `chirps` of a device's chirps to agree within `span`. */
const AGREEMENT = { chirps: 3, span: 0.001 };
/** Estimates of the microphone's drift agree to within this, unless a step has spoilt one. */
const DRIFT_SPAN = 200e-6;
/** Sound travels 5 m in this time. A device this near to the earliest hides no latency either. */
const NO_HIDDEN_LATENCY = 0.015;
const MAX_DELAY = 1;

/**
 * Finds the delay that puts each device in step with a reference device. The reference keeps its
 * delay.
 * @param {HeardDevice[]} devices
 * @param {number} period The time from one of a device's chirps to its next.
 * @returns {TuningResult[]}
 */
export function tuneDevices(devices, period) {
  const offsets = relativeOffsets(devices, period);
  const measured = devices.flatMap((device, index) => {
    const offset = offsets[index];
    return offset === null ? [] : [{ device, offset, hiddenLatency: offset + device.delay }];
  });
  // The reference hides the least latency, so that guests who come later are in step untuned.
  measured.sort((a, b) => a.hiddenLatency - b.hiddenLatency);
  const own = measured.find(
    ({ device, hiddenLatency }) =>
      device.isOwn && hiddenLatency - measured[0].hiddenLatency <= NO_HIDDEN_LATENCY,
  );
  const reference = own ?? measured[0];
  const clearCount = devices.filter(isClear).length;

  return devices.map((device, index) => {
    const offset = offsets[index];
    if (device.arrivals.length === 0) return { problem: "unheard" };
    if (!isClear(device)) return { problem: "faint" };
    if (clearCount === 1) return { problem: "alone" };
    if (offset === null || measured.length === 1) return { problem: "unsteady" };
    if (device === reference.device) return { delay: device.delay, isReference: true };
    const delay = roundDelay(device.delay + offset - reference.offset);
    return Math.abs(delay) > MAX_DELAY ? { problem: "outOfRange" } : { delay, isReference: false };
  });
}

/**
 * The devices that were heard clearly but whose timing wavered, and a device to compare them with
 * when they chirp again. Both are given as indices.
 * @param {HeardDevice[]} devices
 * @param {number} period
 */
export function findWavering(devices, period) {
  const offsets = relativeOffsets(devices, period);
  const wavering = devices.flatMap((device, index) =>
    isClear(device) && offsets[index] === null ? [index] : [],
  );
  return { wavering, base: offsets.indexOf(0) };
}

/** @param {HeardDevice} device */
function isClear(device) {
  return device.arrivals.length >= AGREEMENT.chirps;
}

/**
 * How much later each device is heard than a base device, or null where that is in doubt. The base
 * is the device that agrees with the most others.
 * @param {HeardDevice[]} devices
 * @param {number} period
 */
function relativeOffsets(devices, period) {
  const drift = microphoneDrift(devices);
  const tables = devices
    .filter(isClear)
    .map((base) =>
      devices.map((device) =>
        device === base ? 0 : offsetBetween(base.arrivals, device.arrivals, drift, period),
      ),
    );
  const count = (/** @type {(number | null)[]} */ table) =>
    table.filter((offset) => offset !== null).length;
  return tables.sort((a, b) => count(b) - count(a))[0] ?? devices.map(() => null);
}

/**
 * How much the lags grow each second because the microphone's clock is not the server's.
 * @param {HeardDevice[]} devices
 */
function microphoneDrift(devices) {
  const slopes = devices.flatMap(({ arrivals }) =>
    arrivals.slice(1).map(({ due, lag }, index) => ({
      value: (lag - arrivals[index].lag) / (due - arrivals[index].due),
    })),
  );
  const agreeing = largestCluster(slopes, DRIFT_SPAN);
  return agreeing.length > 0 ? median(agreeing.map(({ value }) => value)) : 0;
}

/**
 * Compares each chirp with the base's just before and after it, so that a step in the recording
 * spoils only one comparison.
 * @param {Arrival[]} base
 * @param {Arrival[]} arrivals
 * @param {number} drift
 * @param {number} period
 */
function offsetBetween(base, arrivals, drift, period) {
  const comparisons = arrivals.flatMap((arrival) =>
    base
      .filter((other) => Math.abs(arrival.due - other.due) < period)
      .map((other) => ({
        arrival,
        value: arrival.lag - other.lag - drift * (arrival.due - other.due),
      })),
  );
  const agreeing = largestCluster(comparisons, AGREEMENT.span);
  const chirps = new Set(agreeing.map(({ arrival }) => arrival)).size;
  const isSure = chirps >= AGREEMENT.chirps && agreeing.length > comparisons.length / 2;
  return isSure ? median(agreeing.map(({ value }) => value)) : null;
}

/**
 * The most items whose values lie within `span` of each other.
 * @template {{ value: number }} Item
 * @param {Item[]} items
 * @param {number} span
 */
function largestCluster(items, span) {
  const clusters = items.map((lowest) =>
    items.filter(({ value }) => value >= lowest.value && value <= lowest.value + span),
  );
  return clusters.sort((a, b) => b.length - a.length)[0] ?? [];
}
