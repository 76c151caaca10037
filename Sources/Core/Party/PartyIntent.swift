/// What guests ask of a room, and what DJs do about it.
package enum PartyIntent: Equatable, Sendable {
  case chat(String)
  case react(Reaction)
  /// The server fills in `isGuestUpload`, as a room knows nothing of tracks.
  case request(TrackID, isGuestUpload: Bool = false)
  case vote(RequestID, Bool)
  /// `next` and `starts` are as for `enqueue`.
  case accept(RequestID, next: Bool, starts: Bool = false)
  case decline(RequestID)
  /// With an entry, the vote counts only while that one is current.
  case voteSkip(Bool, on: EntryID?)
  /// Joins or leaves the DJs' line. With no member, the DJ is the sender. Another DJ can only be
  /// taken out.
  case standInLine(Bool, MemberID?)
  /// Shows the others where the sender may be about to seek. Nil removes the marker.
  case scrub(MediaTime?)

  func check(from caller: Caller, options: RoomOptions, board: RequestBoard) throws(Refusal) {
    func require(_ isOn: Bool, _ feature: String) throws(Refusal) {
      guard isOn else { throw Refusal(.forbidden, "The host has not turned on \(feature).") }
    }
    switch self {
    case .scrub:
      break
    case .chat, .react:
      try caller.requireUnmuted()
    case .request, .vote:
      try require(options.requests, "requests")
      try caller.requireUnmuted()
    case .voteSkip:
      try require(options.skipVotes, "votes to skip")
      try caller.requireUnmuted()
    case .accept, .decline:
      try caller.require(.dj, to: "accept or decline a request")
    case .standInLine(_, let member):
      try require(options.mode == .line, "taking turns")
      let isOwn = member == nil || member == caller.sender.member
      try caller.require(
        isOwn ? .dj : .host, to: isOwn ? "stand in line" : "take a DJ out of the line")
    }
    switch self {
    case .vote(let id, _), .accept(let id, _, _), .decline(let id):
      guard (1..<board.lastNumber + 1).contains(id.number) else {
        throw Refusal(.unknownRequest, "The room has no request \(id.number).")
      }
    default: break
    }
  }
}
