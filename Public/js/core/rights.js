import { isQuizRunning } from "./quiz.js";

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
  const canPost = rank >= 0 && !me?.muted;
  const options = state?.options;
  const takesTurns = options?.mode === "line" && !host;
  const hasTurn = !takesTurns || state?.turn === null || state?.turn === me?.id;
  const canEnqueue = dj || (options?.mode === "everyone" && canPost);
  const hasQueue = !isQuizRunning(state?.quiz);
  const canGroup = (rank === 3 || me?.household === true) && state?.expires === null;
  // In a follower, the music is the leader's.
  const hasMusic = !state?.leader || canGroup;
  const isLive = state?.live?.holdsRoom === true && !state.leader;
  return {
    dj,
    host,
    admin: rank === 3,
    /** Chat, reactions and a change of name. */
    canPost,
    /** Adding to the queue, and previews. */
    canEnqueue,
    /** Play, pause, seek and next. */
    canControl: canEnqueue && hasQueue && hasTurn && hasMusic,
    /** Previous, jumps, repeat, shuffle, and edits of others' entries. */
    canArrange: canEnqueue && hasQueue && !takesTurns,
    canPlayNow: canEnqueue && hasQueue && !takesTurns && !isLive && hasMusic,
    canGroup,
    /** Seeing the library. */
    canBrowse: state?.expires === null && (dj || options?.requests === true),
    canRequest: canPost && options?.requests === true,
    canUpload: canPost && (dj || options?.guestUploads === true),
    canTalk: dj && canPost,
    canVoteToSkip: canPost && hasQueue && !isLive && !state?.leader && options?.skipVotes === true,
  };
}

/**
 * A host moderates members of lower rank. A holder of the host's link outranks a promoted host.
 * @param {Member | null} me
 * @param {Member} other
 */
export function canModerate(me, other) {
  const rank = (/** @type {Member} */ { role, link }) =>
    ROLES.indexOf(role) + (role === "host" && link === "host" ? 0.5 : 0);
  return me !== null && !other.speaker && rank(me) >= 2 && rank(me) > rank(other);
}
