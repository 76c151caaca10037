import Core
import Wire

/// The messages that go to all of a room's members. Each is encoded once, however many they are,
/// and only the newest of each topic is ever sent.
struct Bulletins {
  enum Topic: Int, CaseIterable {
    case state, members, tally, queue, requests
  }

  /// How far one socket has read.
  struct Reader {
    fileprivate var revisions = SIMD8<Int32>()
    /// Nil until it has had the history.
    fileprivate var chat: (lastID: Int, erasures: Int)?
  }

  private var revisions = SIMD8<Int32>(repeating: 1)
  private var encoded: [Topic: [UInt8]] = [:]
  private var stamps: [Topic: [Int]] = [:]
  private var chat = (lastID: 0, erasures: 0)
  /// By the last line that the reader has. Sockets that are served together have the same.
  private var encodedChat: [Int?: [UInt8]] = [:]

  mutating func outdate(_ topic: Topic) {
    revisions[topic.rawValue] &+= 1
    encoded[topic] = nil
  }

  /// For a newcomer, who should be told where the room is now, not where it last changed.
  mutating func refreshState() { encoded[.state] = nil }

  /// Outdates what the room's own counters say has changed. Returns whether anything has.
  mutating func follow(_ room: Room) -> Bool {
    let (before, feedback) = (revisions, room.queueScheduler.feedback)
    let entry = Int(feedback.entry?.number ?? 0)
    stamp(.queue, [room.playback.queue.revision, entry, room.quiz.isOn ? 1 : 0])
    stamp(.requests, [room.queueScheduler.board.revision])
    stamp(
      .tally,
      [
        entry, feedback.scrubRevision, feedback.skipVoters.count,
        feedback.reactions.values.reduce(0, +), room.quiz.revision,
        room.quiz.game?.answerCount ?? 0, room.quiz.game?.awaitedCount ?? 0,
      ])
    guard chat != (room.chat.lastID, room.chat.erasures) else { return revisions != before }
    (chat, encodedChat) = ((room.chat.lastID, room.chat.erasures), [:])
    return true
  }

  func isNew(_ topic: Topic, to reader: Reader) -> Bool {
    reader.revisions[topic.rawValue] != revisions[topic.rawValue]
  }

  /// Other than the state and the members, which have paces of their own.
  func hasNews(for reader: Reader) -> Bool {
    [.tally, .queue, .requests].contains { isNew($0, to: reader) }
      || reader.chat.map { $0 != chat } ?? true
  }

  mutating func take(_ topic: Topic, for reader: inout Reader, view: () -> RoomView) -> [UInt8]? {
    guard isNew(topic, to: reader) else { return nil }
    reader.revisions[topic.rawValue] = revisions[topic.rawValue]
    let bytes = encoded[topic] ?? Self.message(topic, of: view()).json.bytes
    encoded[topic] = bytes
    return bytes
  }

  mutating func takeNews(for reader: inout Reader, view: () -> RoomView) -> [UInt8]? {
    for topic in [Topic.tally, .queue, .requests] {
      if let bytes = take(topic, for: &reader, view: view) { return bytes }
    }
    guard reader.chat.map({ $0 != chat }) ?? true else { return nil }
    let after = reader.chat?.erasures == chat.erasures ? reader.chat?.lastID : nil
    reader.chat = chat
    let bytes = encodedChat[after] ?? ServerMessage.chat(PartyView(view()), after: after).json.bytes
    encodedChat[after] = bytes
    return bytes
  }

  /// Someone whom they may name has another name now.
  mutating func forgetChatNames() { encodedChat = [:] }

  private mutating func stamp(_ topic: Topic, _ counters: [Int]) {
    if stamps.updateValue(counters, forKey: topic) != counters { outdate(topic) }
  }

  private static func message(_ topic: Topic, of view: RoomView) -> ServerMessage {
    switch topic {
    case .state: .state(view)
    case .members: .members(view.roster)
    case .tally: .tally(PartyView(view))
    case .queue: .queue(PartyView(view))
    case .requests: .requests(PartyView(view))
    }
  }
}
