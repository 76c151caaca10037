/// A voice or an announcement over a room's music. Music is sent seconds early, so the voice is a
/// second stream with a short lead, and each device lowers the music for it.
package struct TalkOver: Equatable, Sendable {
  /// From the server to the ear. It covers a home network and a Bluetooth speaker.
  package static let delay = TimeSpan.milliseconds(320)
  /// The music's gain under the voice, which is -14 dB.
  package static let musicGain = 0.2
  /// The music starts to fall this long before the voice.
  package static let duckLead = TimeSpan.milliseconds(100)
  /// The music is back this long after the voice.
  package static let recovery = TimeSpan.seconds(1)

  /// Each talk-over is one epoch of the voice's stream.
  package var splice: Splice
  package let by: Sender
  package let isAnnouncement: Bool
  /// Nil while someone is still speaking.
  package internal(set) var end: ServerInstant?

  package func hasVoice(at instant: ServerInstant) -> Bool {
    instant >= splice.start && end.map { instant < $0 } ?? true
  }

  package func isOver(at instant: ServerInstant) -> Bool {
    end.map { instant >= $0 + Self.recovery } ?? false
  }
}

extension Room {
  package func checkTalking(by caller: Caller) throws(Refusal) {
    try caller.require(.dj, to: "talk over the music")
    try caller.requireUnmuted()
  }

  /// Checks that the caller may talk, and that nobody else is.
  package func checkTalkOver(by caller: Caller, now: ServerInstant) throws(Refusal) {
    try checkTalking(by: caller)
    // Someone who lets go and presses again finds their last words still on the way.
    guard let talkOver, talkOver.end.map({ $0 > now + TalkOver.delay * 2 }) ?? true else { return }
    throw Refusal(.liveInProgress, "Someone is talking already. Try again when they have finished.")
  }

  package mutating func beginTalkOver(by caller: Caller, isAnnouncement: Bool, now: ServerInstant)
    throws(Refusal) -> Splice
  {
    try checkTalkOver(by: caller, now: now)
    let start = StreamGrid.boundary(atOrAfter: max(now + TalkOver.delay, talkOver?.end ?? now))
    let splice = Splice(epoch: (talkOver?.splice.epoch ?? 0) &+ 1, start: start, isSeamless: false)
    talkOver = TalkOver(splice: splice, by: caller.sender, isAnnouncement: isAnnouncement)
    return splice
  }

  package mutating func endTalkOver(at instant: ServerInstant) { talkOver?.end = instant }
}
