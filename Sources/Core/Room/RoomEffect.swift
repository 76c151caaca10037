/// Something that a room has decided, for its controller to carry out.
package enum RoomEffect: Equatable, Sendable {
  case audio(AudioCommand)
  case broadcastState
  /// Tells the members and the log that a track could not be played.
  case announceSkipped(TrackID, reason: String)
  /// Tells only the log, as the track's name would give a quiz's answer away.
  case logSkipped(TrackID, reason: String)
  /// Tells a sender how an intent that was accepted has ended.
  case answer(Ticket, Outcome)
  /// Finds where a quiz's clip should start. Answered by `clipFound`.
  case findClip(TrackID, lasting: TimeSpan)
  /// Pings every socket, so that a quiz can allow for each player's link.
  case measureRoundTrips
  /// Someone chose this track, and members have heard enough of it.
  case countPlay(TrackID)
  /// Tells the sender of a request what has become of it.
  case announceRequest(Request, RequestFate)
  case awardBadges([MemberID: Badge])
}
