/// Any intent, as it comes over HTTP or the socket.
package enum RoomIntent: Equatable, Sendable {
  case playback(Intent)
  /// Takes back the sender's latest queue edit.
  case undo
  case party(PartyIntent)
  case podcast(PodcastIntent)
  case quiz(QuizIntent)
  case live(LiveIntent)
  case group(GroupIntent)
  /// With nil, cancels the sleep timer.
  case sleep(SleepTimer.Request?)
  case device(DeviceIntent)
  case options(OptionsChange)
  case moderation(Moderation)

  /// The rate limit that the intent is charged to.
  package var activity: Activity {
    switch self {
    case .playback(let intent): intent.movesPosition ? .seek : .edit
    case .party(.scrub): .scrub
    case .party(.chat): .chat
    case .party(.react): .reaction
    case .undo, .party(.accept), .party(.decline), .moderation, .podcast, .live: .edit
    case .group(.follow), .group(.moveMusic): .edit
    case .party(.request), .party(.vote), .party(.voteSkip), .party(.standInLine): .vote
    case .quiz(.answer), .quiz(.joinTeam): .answer
    case .quiz(.start): .listing
    case .quiz(.next), .quiz(.reveal), .quiz(.stop): .edit
    case .device, .options, .sleep, .group(.setVolume): .setting
    }
  }

  /// Whether the intent changes something that is kept across a restart.
  package var isPersistent: Bool {
    switch self {
    case .party(.chat), .party(.react), .party(.voteSkip), .party(.scrub), .device, .quiz: false
    default: true
    }
  }

  /// Whether the intent concerns the position or the order of the queue, which a quiz sets aside.
  var isBlockedByQuiz: Bool {
    switch self {
    case .playback(.play), .playback(.pause), .playback(.enqueue): false
    case .playback, .podcast, .party(.voteSkip), .party(.scrub): true
    default: false
    }
  }

  /// Whether the intent would play something of the queue, which a live source has set aside.
  var isBlockedByLive: Bool {
    switch self {
    case .playback(.skip), .playback(.jump), .playback(.playNow): true
    case .podcast(.play), .party(.voteSkip), .quiz(.start), .quiz(.next): true
    default: false
    }
  }

  /// Whether the intent steers what is heard. A follower passes these on to its leader.
  package var steersPlayback: Bool {
    switch self {
    case .playback(let intent) where intent.isTransport: true
    case .playback(.skip), .podcast(.step), .party(.scrub): true
    default: false
    }
  }

  /// Whether the intent starts something of the room's own queue.
  package var choosesTrack: Bool {
    switch self {
    case .playback(.jump), .playback(.playNow), .podcast(.play): true
    default: false
    }
  }

  var isBlockedByGroup: Bool { steersPlayback || isBlockedByLive }

  /// The tracks that the intent would bring into the room.
  package var tracks: [TrackID] {
    switch self {
    case .playback(.enqueue(let tracks, _, _)), .playback(.playNow(.tracks(let tracks))): tracks
    case .party(.request(let track, _)), .podcast(.play(let track, _)): [track]
    default: []
    }
  }
}

/// What a client asks of a room about podcast episodes.
package enum PodcastIntent: Equatable, Sendable {
  case play(TrackID, from: MediaTime?)
  case mark(TrackID, isPlayed: Bool)
  /// Moves to the neighbouring episode, where forward is newer. The server turns this into `play`,
  /// as a room knows no feeds.
  case step(Queue.Direction, from: EntryID?)
}
