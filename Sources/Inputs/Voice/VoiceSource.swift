import Core
import Rooms
import Runtime

/// A DJ's microphone while they talk over the music: 16-bit mono at the stream's rate.
@MainActor
final class VoiceSource: SocketInput {
  /// The music stays low meanwhile.
  private static let maxSilence = TimeSpan.seconds(3)
  private static let maxLead = TimeSpan.seconds(5)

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
    let end = room.addVoice(samples)
    guard end - sources.scheduler.now < Self.maxLead else { throw .soundTooFast }
  }

  func connectionClosed() {
    timer.close()
    if hasBegun { room.endTalkOver() }
  }
}
