/// Any intent, as it comes over HTTP or the socket.
package enum RoomIntent: Equatable, Sendable {
  case playback(Intent)
  case party(PartyIntent)
  case device(DeviceIntent)
  case options(OptionsChange)
  case moderation(Moderation)

  package var activity: Activity {
    switch self {
    case .playback(let intent): intent.movesPosition ? .seek : .edit
    case .party(.scrub): .scrub
    case .party(.chat): .chat
    case .party(.react): .reaction
    case .party(.accept), .party(.decline), .moderation: .edit
    case .party(.request), .party(.vote), .party(.voteSkip), .party(.standInLine): .vote
    case .device, .options: .setting
    }
  }

  /// Whether what it changes is kept across a restart.
  package var isLasting: Bool {
    switch self {
    case .party(.chat), .party(.react), .party(.voteSkip), .party(.scrub), .device: false
    default: true
    }
  }

  /// The tracks that it would bring into the room.
  package var tracks: [TrackID] {
    switch self {
    case .playback(.enqueue(let tracks, _)): tracks
    case .party(.request(let track)): [track]
    default: []
    }
  }
}
