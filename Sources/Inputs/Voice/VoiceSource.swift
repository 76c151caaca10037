import Core
import Rooms
import Runtime

/// A DJ's microphone while they talk over the music: 16-bit mono at the stream's rate.
@MainActor
final class VoiceSource: SocketInput {
  /// The music stays low meanwhile.
  private static let maxSilence = TimeSpan.seconds(3)
  /// A voice that gets further ahead has come in a burst after a stall. It is cut back to `usualLead`,
  /// or all that follows would be heard late.
  private static let maxLead = TalkOver.delay + .milliseconds(110)
  private static let usualLead = TalkOver.delay + .milliseconds(50)

  private let room: RoomController
  private let key: String
  private let sources: DJSources
  private unowned let delegate: any SourceDelegate
  private var hasBegun = false
  private lazy var timer = sources.scheduler.makeTimer { [unowned self] in
    delegate.sourceWasEnded(
      Refusal(.notAudio, "No sound came for \(Int(Self.maxSilence.seconds)) seconds."))
  }

  init(in id: RoomID, key: String, sources: DJSources, delegate: any SourceDelegate) throws(Refusal)
  {
    let (room, caller) = try sources.authorize(key, in: id)
    try room.model.checkTalkOver(by: caller, now: sources.scheduler.now)
    self.room = room
    self.key = key
    self.sources = sources
    self.delegate = delegate
    timer.fire(after: Self.maxSilence)
  }

  func receive(message: [UInt8]) throws(Refusal) {
    let caller = try sources.authorize(key, in: room.id).caller
    try room.model.checkTalking(by: caller)
    guard message.count.isMultiple(of: 2) else {
      throw Refusal(.invalidField, "Send whole 16-bit samples.")
    }
    if !hasBegun { try room.beginTalkOver(by: caller, isAnnouncement: false) }
    hasBegun = true
    timer.fire(after: Self.maxSilence)
    let samples = (0..<message.count).map { place in
      let first = place - place % 2
      return Int16(truncatingIfNeeded: Int(message[first]) | Int(message[first + 1]) << 8)
    }
    let lead =
      max(room.voiceEnd - sources.scheduler.now, .zero)
      + StreamGrid.span(ofFrames: message.count / 2)
    let excess = lead > Self.maxLead ? (lead - Self.usualLead).seconds : 0
    room.addVoice(
      Array(samples.dropFirst(StreamGrid.channels * Int(excess * Double(StreamGrid.sampleRate)))))
  }

  func connectionClosed() {
    timer.close()
    if hasBegun { room.endTalkOver() }
  }
}
