// The socket's text messages. docs/protocol.md says what each field means.

export const PROTOCOL = 1;

/** Refusals of a hello that trying again cannot cure. */
export const FINAL_REFUSALS = [
  "unauthorized",
  "forbidden",
  "unknown_room",
  "unsupported_protocol",
  "removed",
  "banned",
  "room_locked",
];

/** The final refusals with which the server can also close an open socket. */
export const CLOSING_REFUSALS = ["unknown_room", "removed", "banned"];

/**
 * @typedef {"pcm" | "opus" | "opus-low"} Codec
 * @typedef {"stereo" | "left" | "right" | "mono"} Channel
 * @typedef {"listener" | "dj" | "host" | "admin"} Role
 * @typedef {{ code: string, message: string, retryAfter?: number }} Refusal
 * @typedef {"off" | "all" | "one"} Repeat
 * @typedef {{ kind: "member" | "key" | "library", id: number | null, name: string }} Author
 * @typedef {{ id: number, track: Track | null, addedBy: Author | null }} Entry
 * @typedef {{ id: number, track: Track | null, by: Author, votes: number, needsApproval: boolean }} Request
 * @typedef {{ id: number, from: Author, text: string, date: number }} ChatLine
 * @typedef {"play" | "pause" | "seek" | "next" | "previous" | "jump" | "voteSkip"} ActionType
 * @typedef {{ serial: number, type: ActionType, by: Author }} Action
 * @typedef {{ member: number | null, from: number, to: number, length: number }} Tone
 * @typedef {Tone & { member: number, offset: number }} Turn
 * @typedef {{ epoch: number, start: number, seamless: boolean }} Splice
 * @typedef {{ lead: number, behind: boolean }} StreamStatus
 * @typedef {{ from: number, to: number, at: number, onAir: boolean, holdsRoom: boolean }} Live
 * @typedef {{ epoch: number, start: number, end: number | null, duckAt: number, musicGain: number, by: Author, announcement: boolean }} Voice
 * @typedef {{ start: number, end: number, from: number, to: number }} Fade
 * @typedef {{ endOfTrack: boolean, date: number | null }} Sleep
 * @typedef {{ id: string, name: string }} Leading The room that a follower plays along with.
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
 * @property {number} volume
 * @property {boolean} remoteControl
 * @property {boolean} muted
 * @property {Role | null} link
 * @property {boolean} display
 * @property {boolean} household
 */

/**
 * @typedef {object} Options
 * @property {boolean} levelling
 * @property {number} crossfade
 * @property {number} volume
 * @property {number} maxVolume
 * @property {boolean} autoplay
 * @property {number} speed
 * @property {number} liveDelay
 * @property {"djs" | "everyone" | "line"} mode
 * @property {boolean} requests
 * @property {boolean} skipVotes
 * @property {boolean} guestUploads
 * @property {boolean} queueGuestUploads
 * @property {boolean} locked
 * @property {boolean} tvChat
 * @property {boolean} lights
 */

/**
 * @typedef {object} Tally
 * @property {"tally"} type
 * @property {number} members
 * @property {number} displays
 * @property {number | null} entry
 * @property {number} skipVotes
 * @property {number} skipVotesNeeded
 * @property {Record<string, number>} reactions
 * @property {{ by: Author, position: number }[]} scrubs
 * @property {{ answered: number, awaited: number } | null} quiz
 */

/**
 * @typedef {{ left: number, start: number, stop: number | null }} Countdown
 * @typedef {{ id: string, tier: "bronze" | "silver" | "gold", name: string, picture: string }} Badge
 * @typedef {{ rank: number | null, points: number, gained: number, right: number, wrong: number, badge: Badge | null, team: number | null }} Score
 * @typedef {Score & { player: Author }} Leader
 * @typedef {Score & { choice: number | null }} OwnScore
 *
 * @typedef {object} QuizSettings
 * @property {string} [genre]
 * @property {string} [folder]
 * @property {string} [playlist]
 * @property {number} questions
 * @property {number} choices
 * @property {number} time
 * @property {"title" | "artist" | "year"} guess
 * @property {boolean} autoAdvance
 */

/**
 * @typedef {object} Quiz
 * @property {number} game
 * @property {"lobby" | "preparing" | "asking" | "revealed" | "finished"} phase
 * @property {number} question
 * @property {number} count
 * @property {boolean} paused
 * @property {QuizSettings} settings
 * @property {string[]} choices
 * @property {Countdown | null} countdown
 * @property {{ choice: number, track: Track | null, counts: number[] } | null} solution
 * @property {number} players
 * @property {Leader[]} leaders
 * @property {{ player: Author, team: number | null }[]} lobby
 * @property {{ points: number, gained: number, size: number }[]} teams
 */

/**
 * @typedef {object} Signal
 * @property {"identify" | "clicks" | "chirps" | "tuning"} sound
 * @property {number} start
 * @property {number} first
 * @property {number} period
 * @property {number} count
 * @property {Tone[]} tones
 * @property {Turn[]} turns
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
 * @property {boolean} analysed
 * @property {string | null} podcast An episode's feed.
 * @property {"source" | "input" | "station" | null} live
 * @property {string} waveform An address, as `cover` is.
 * @property {string | null} albumId
 * @property {boolean} upload
 * @property {boolean} [favourite] Only in the library's lists.
 */

/**
 * @typedef {{ title: string, start: number, picture: string | null }} Chapter
 *
 * @typedef {object} TrackDetails
 * @property {string | null} description
 * @property {string | null} albumArtist
 * @property {number | null} disc
 * @property {string | null} side
 * @property {number | null} number
 * @property {number | null} year
 * @property {string[]} genres
 * @property {Chapter[]} chapters
 * @property {string | null} [published] Only for an episode.
 * @property {Block[]} [blocks] Only for an episode.
 */

/**
 * @typedef {{ text: string, href?: string, time?: number }} Span
 * @typedef {{ type: "paragraph" | "heading", spans: Span[] } | { type: "list", ordered: boolean, items: Span[][] }} Block
 * @typedef {Track & { published: string | null, season: number | null, number: number | null, hasAudio: boolean, position: number, played: boolean }} Episode
 */

/**
 * @typedef {Track & Omit<TrackDetails, "description">} ListedTrack
 * @typedef {{ id: string, name: string, count: number, cover: string | null }} Group An artist, a genre or a folder.
 * @typedef {Group & { artist: string | null, year: number | null, duration: number, favourite: boolean }} Album
 * @typedef {{ id: string, name: string, count: number | null, cover: string | null, mayEdit: boolean }} Playlist
 * @typedef {{ id: string, title: string, cover: string | null, total: number, problem: string | null, refreshing: boolean }} Feed
 */

/**
 * @typedef {{ start: number | null, text: string, words: { start: number, text: string }[] }} LyricLine
 * @typedef {{ timed: boolean, lines: LyricLine[] }} Lyrics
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
 * @property {"drive" | "download" | "source" | null} waitingFor
 * @property {{ bytes: number, total: number | null } | null} download
 * @property {Repeat} repeat
 * @property {Entry[]} upNext
 * @property {{ previous: Entry | null, next: Entry | null }} neighbours
 * @property {number} queueLength
 * @property {string} name
 * @property {Options} options
 * @property {number | null} expires
 * @property {Author | null} addedBy
 * @property {Action | null} action
 * @property {Author[]} line
 * @property {number | null} turn
 * @property {Signal | null} signal
 * @property {Live | null} live
 * @property {string | null} input
 * @property {Voice | null} voice
 * @property {Quiz | null} quiz
 * @property {StreamStatus} [stream]
 * @property {Splice} splice
 * @property {Segment[]} timeline
 * @property {Leading | null} leader
 * @property {string[]} followers
 * @property {Sleep | null} sleep
 * @property {Fade | null} fade
 */

/**
 * @typedef {object} Welcome
 * @property {"welcome"} type
 * @property {{ id: string, name: string, listenKey: string }} room Null for a speaker that has none.
 * @property {Member} member
 * @property {string} token Null for a speaker.
 * @property {Codec | null} codec
 * @property {string} clock
 * @property {string} page Changes whenever any of the page's files does.
 * @property {number | null} securePort Where https is served beside plain http.
 */

/**
 * @typedef {object} HomeRoom
 * @property {string} id
 * @property {string} name
 * @property {boolean} first
 * @property {boolean} locked
 * @property {number | null} expires
 * @property {Role} role
 * @property {boolean} byKey The key opens it, and not only the device's token.
 * @property {boolean} mayControl
 * @property {boolean} mayGroup
 * @property {boolean} maySetAlarms
 * @property {boolean} playing
 * @property {Track | null} track
 * @property {number} volume
 * @property {number} maxVolume
 * @property {Leading | null} leader
 * @property {string[]} followers
 * @property {Sleep | null} sleep
 * @property {number | null} nextAlarm
 * @property {number} memberCount
 * @property {number} speakerCount
 * @property {Member[] | null} members
 *
 * @typedef {Member & { room: string | null, kind: string | null, connected: boolean, needsPairing: boolean }} Speaker
 * @typedef {{ name: string, label: string, address: string | null, chosen: boolean, speaker: number | null }} NearbySpeaker
 * @typedef {{ type: "home", admin: boolean, household: string | null, total: number, rooms: HomeRoom[], speakers: Speaker[] | null, nearby: NearbySpeaker[] | null }} Home
 * @typedef {{ kind: "library" | "playlist" | "album" | "station" | "podcast", id: string | null, name: string | null }} AlarmMusic
 *
 * @typedef {object} Alarm
 * @property {string} id
 * @property {string} time
 * @property {string[]} days
 * @property {string | null} timeZone
 * @property {AlarmMusic} music
 * @property {boolean} shuffle
 * @property {number} volume
 * @property {number | null} duration
 * @property {boolean} enabled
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
 * @typedef {{ type: "notice", code: string, message: string, title: string }} Notice
 * @typedef {{ type: "error", error: Refusal }} ErrorMessage
 * @typedef {{ type: "you", member: Member }} You
 * @typedef {{ type: "queue", total: number, chosen: number, entries: Entry[] }} Upcoming
 * @typedef {{ type: "requests", total: number, requests: Request[], newest: Request | null }} Requests
 * @typedef {{ type: "votes", requests: number[], tracks: string[], skip: number | null }} Votes
 * @typedef {{ type: "chat", messages: ChatLine[], omitted: number, replaces: boolean }} Chat
 * @typedef {{ type: "score", score: OwnScore | null }} ScoreMessage
 * @typedef {Tally | Upcoming | Requests | Votes | Chat} PartyMessage
 * @typedef {Welcome | You | State | Members | TimeReply | Position | Result | Notice | ErrorMessage | PartyMessage | ScoreMessage | Home} ServerMessage
 */

/**
 * @typedef {{ type: "play" | "pause" | "claimSpeakers" | "shuffle" | "clear" | "undo" | "joinLine" | "stopQuiz" | "endLive" }
 *   | { type: "group", with: string | null }
 *   | { type: "moveMusic", to: string }
 *   | { type: "setGroupVolume", volume: number }
 *   | { type: "sleep", after?: number | null, endOfTrack?: boolean }
 *   | { type: "pair", left: number, right: number }
 *   | { type: "playInput", input: string | null }
 *   | ({ type: "startQuiz" } & Partial<QuizSettings>)
 *   | { type: "answer", choice: number, question?: number, after?: number }
 *   | { type: "nextQuestion" | "revealAnswer", from?: number }
 *   | { type: "joinTeam", team: number }
 *   | { type: "configure", member?: number, delay?: number, channel?: Channel, volume?: number, remoteControl?: boolean }
 *   | { type: "signal", sound: Signal["sound"] | "off", member?: number, members?: number[], reference?: number, target?: number }
 *   | { type: "seek", position: number }
 *   | { type: "seek", by: number }
 *   | { type: "next" | "previous", from?: number | null }
 *   | { type: "jump" | "remove", entry: number }
 *   | { type: "remove" | "playNow", entries: number[] }
 *   | { type: "enqueue" | "playNow", tracks: string[], next?: boolean, start?: boolean }
 *   | { type: "move", entry?: number, entries?: number[], after?: number, before?: number, next?: boolean }
 *   | ({ type: "setOptions", name?: string } & Partial<Options>)
 *   | { type: "setRepeat", mode: Repeat }
 *   | { type: "scrub", position: number | null }
 *   | { type: "playEpisode", episode: string, position?: number }
 *   | { type: "markPlayed", episode: string, played?: boolean }
 *   | { type: "newerEpisode" | "olderEpisode", from?: number | null }
 *   | { type: "chat", text: string }
 *   | { type: "react", emoji: string }
 *   | { type: "request", track: string }
 *   | { type: "vote" | "accept" | "decline", request: number, for?: boolean, next?: boolean, start?: boolean }
 *   | { type: "voteSkip", entry?: number | null, for?: boolean }
 *   | { type: "leaveLine", member?: number | null }
 *   | { type: "setRole", member: number, role: Role }
 *   | { type: "mute" | "removeMember" | "ban" | "unban", member: number, muted?: boolean }} Intent
 */
