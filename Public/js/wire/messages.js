// The socket's text messages. docs/protocol.md says what each field means.

export const PROTOCOL = 1;

/** Refusals of a hello that trying again cannot cure. */
export const FINAL_REFUSALS = ["unauthorized", "forbidden", "unknown_room", "unsupported_protocol"];

/**
 * @typedef {"pcm" | "opus" | "opus-low"} Codec
 * @typedef {"stereo" | "left" | "right" | "mono"} Channel
 * @typedef {"listener" | "dj" | "host" | "admin"} Role
 * @typedef {{ code: string, message: string }} Refusal
 * @typedef {{ member: number | null, from: number, to: number, length: number }} Tone
 * @typedef {{ epoch: number, start: number, seamless: boolean }} Splice
 * @typedef {{ clock: string, epoch: number, from: number }} ResumePoint
 */

/**
 * @typedef {object} Member
 * @property {number} id
 * @property {string} name
 * @property {Role} role
 * @property {boolean} speaker
 * @property {number} delay
 * @property {Channel} channel
 * @property {number | null} volume
 */

/**
 * @typedef {object} Signal
 * @property {"identify" | "clicks" | "chirps"} sound
 * @property {number} start
 * @property {number} first
 * @property {number} period
 * @property {number} count
 * @property {Tone[]} tones
 */

/**
 * @typedef {object} Track
 * @property {string} id
 * @property {string} title
 * @property {string[]} artists
 * @property {string | null} album
 * @property {number | null} duration
 * @property {string | null} cover An address, relative to the server's root.
 * @property {boolean} missing
 */

/**
 * @typedef {object} Segment
 * @property {number} start
 * @property {number} position
 * @property {number} rate
 * @property {number | null} entry
 * @property {Track | null} track
 */

/**
 * @typedef {object} State
 * @property {"state"} type
 * @property {boolean} playing
 * @property {number} position
 * @property {number} at
 * @property {number | null} entry
 * @property {Track | null} track
 * @property {boolean} seeking
 * @property {boolean} waiting
 * @property {"off" | "all"} repeat
 * @property {number} queueLength
 * @property {{ levelling: boolean, guestUploads: boolean }} options
 * @property {Signal | null} signal
 * @property {Splice} splice
 * @property {Segment[]} timeline
 */

/**
 * @typedef {object} Welcome
 * @property {"welcome"} type
 * @property {{ id: string, name: string }} room
 * @property {Member} member
 * @property {string} token
 * @property {Codec | null} codec
 * @property {string} clock
 */

/**
 * @typedef {object} Result
 * @property {"result"} type
 * @property {string} id
 * @property {"accepted" | "applied" | "superseded" | "refused" | "expired"} outcome The client
 *   itself says "expired", of an intent that it could not deliver in time.
 * @property {Refusal} [error]
 */

/**
 * @typedef {{ type: "members", count: number, members: Member[] }} Members
 * @typedef {{ type: "time", sent: number, received: number, replied: number }} TimeReply
 * @typedef {{ type: "position", playing: boolean, position: number, at: number }} Position
 * @typedef {{ type: "notice", code: string, message: string }} Notice
 * @typedef {{ type: "error", error: Refusal }} ErrorMessage
 * @typedef {{ type: "you", member: Member }} You
 * @typedef {Welcome | You | State | Members | TimeReply | Position | Result | Notice | ErrorMessage} ServerMessage
 */

/**
 * @typedef {{ type: "play" | "pause" | "claimSpeakers" }
 *   | { type: "configure", member?: number, delay?: number, channel?: Channel, volume?: number }
 *   | { type: "signal", sound: Signal["sound"] | "off", member?: number, reference?: number, target?: number }
 *   | { type: "seek", position: number }
 *   | { type: "seek", by: number }
 *   | { type: "next" | "previous", from?: number | null }
 *   | { type: "jump" | "remove", entry: number }
 *   | { type: "enqueue", tracks: string[], next?: boolean }
 *   | { type: "setOptions", levelling?: boolean, guestUploads?: boolean }
 *   | { type: "setRepeat", mode: "off" | "all" }} Intent
 */
