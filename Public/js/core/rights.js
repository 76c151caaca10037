import { isOn } from "./quiz.js";

/** @import { Member, Role, State } from "../wire/messages.js" */

/** @type {Role[]} */
const ROLES = ["listener", "dj", "host", "admin"];

/**
 * What the server will let a member do, so that a page offers only that.
 * @param {Member | null} me
 * @param {State | null} state
 */
export function rightsOf(me, state) {
  const rank = me && state ? ROLES.indexOf(me.role) : -1;
  const dj = rank >= 1;
  const host = rank >= 2;
  const speaks = rank >= 0 && !me?.muted;
  const options = state?.options;
  const takesTurns = options?.mode === "line" && !host;
  const steers = dj || (options?.mode === "everyone" && speaks);
  const hasQueue = !isOn(state?.quiz);
  return {
    dj,
    host,
    admin: rank === 3,
    speaks,
    /** Adding to the queue, and previews. */
    adds: steers,
    /** Play, pause, seek and next. */
    controls: steers && hasQueue && (!takesTurns || state?.turn === null || state?.turn === me?.id),
    /** Previous, jumps, repeat, shuffle, and edits of others' entries. */
    arranges: steers && hasQueue && !takesTurns,
    library: state?.expires === null && (dj || options?.requests === true),
    requests: speaks && options?.requests === true,
    uploads: speaks && (dj || options?.guestUploads === true),
    votesToSkip: speaks && hasQueue && options?.skipVotes === true,
  };
}

/**
 * @param {Member | null} me
 * @param {Member} other
 */
export function mayModerate(me, other) {
  const rank = (/** @type {Member} */ { role, link }) =>
    ROLES.indexOf(role) + (role === "host" && link === "host" ? 0.5 : 0);
  return me !== null && !other.speaker && rank(me) >= 2 && rank(me) > rank(other);
}
