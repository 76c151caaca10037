// The order in which things will really play: what people have queued, then the requests by their votes,
// then what autoplay has queued.

/** @import { Entry, Request, State } from "../wire/messages.js" */
/** @import { Party } from "./party.js" */

/**
 * Which entries and which requests make up some rows of that order. Each range is `[from, to]`.
 * @param {Party} party
 * @param {number} offset
 * @param {number} limit
 * @returns {{ total: number, parts: { list: "entries" | "requests", range: [number, number] }[] }}
 */
export function upNextRanges({ queue, requests }, offset, limit) {
  const { total = 0, chosen = 0 } = queue ?? {};
  const waiting = requests?.total ?? 0;
  const runs = /** @type {const} */ ([
    { list: "entries", firstRow: 0, from: 0, to: chosen },
    { list: "requests", firstRow: chosen, from: 0, to: waiting },
    { list: "entries", firstRow: chosen + waiting, from: chosen, to: total },
  ]);
  const parts = runs.map(({ list, firstRow, from, to }) => {
    const start = from + offset - firstRow;
    return {
      list,
      range: /** @type {[number, number]} */ ([Math.max(start, from), Math.min(start + limit, to)]),
    };
  });
  return { total: total + waiting, parts: parts.filter(({ range }) => range[0] < range[1]) };
}

/**
 * Those rows of a range that have come over the socket.
 * @param {Party} party
 * @param {ReturnType<typeof upNextRanges>["parts"][number]} part
 * @returns {(Entry | Request)[]}
 */
export function knownRows({ queue, requests }, { list, range }) {
  return ((list === "entries" ? queue?.entries : requests?.requests) ?? []).slice(...range);
}

/**
 * A few rows for a screen that does not scroll. Behind a long queue, the leading requests get half.
 * @param {Party} party
 * @param {number} count At most 20, which is as many as the socket brings.
 */
export function summaryOfUpNext(party, count) {
  const { queue, requests } = party;
  const kept = (requests?.requests ?? []).slice(0, Math.floor(count / 2));
  const entryCount = count - kept.length;
  const first = (/** @type {number} */ limit) =>
    upNextRanges(party, 0, limit).parts.flatMap((part) => knownRows(party, part));
  return (queue?.chosen ?? 0) > entryCount ? [...first(entryCount), ...kept] : first(count);
}

/**
 * @param {Request} request
 * @param {State | null} state
 */
export function waitsForDj({ needsApproval }, state) {
  return needsApproval || !state?.options.autoplay;
}

/**
 * The request that will play next, if one will.
 * @param {Party} party
 * @param {State} state
 */
export function leadingRequest({ queue, requests }, state) {
  if (queue?.chosen !== 0 || state.quiz || state.live?.holdsRoom || state.leader) return undefined;
  return requests?.requests.find((request) => !waitsForDj(request, state));
}
