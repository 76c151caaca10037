package import Core
package import Wire

/// The messages that go to all of a room's members. Each is encoded once, however many members
/// there are, and only the newest of each topic is ever sent.
@MainActor
package final class BroadcastCache: SharedMessages {
  package enum Topic: Int, CaseIterable {
    case state, members, tally, queue, requests
  }

  /// How far one client has read.
  package struct Cursor {
    private var revisions = SIMD8<Int32>()
    /// Nil until the client has had the chat's history.
    package var chat: ChatRevision?

    package init() {}

    /// The revision that the client has.
    package subscript(topic: Topic) -> Int32 {
      get { revisions[topic.rawValue] }
      set { revisions[topic.rawValue] = newValue }
    }
  }

  package struct ChatRevision: Hashable {
    package let lastID: Int
    package let erasures: Int

    package init(lastID: Int, erasures: Int) {
      self.lastID = lastID
      self.erasures = erasures
    }
  }

  /// The state and the members are not among these, as each is sent at a pace of its own.
  static let partyTopics: [Topic] = [.tally, .queue, .requests]

  private let view: @MainActor () -> RoomView
  private var revisions = SIMD8<Int32>(repeating: 1)
  private var encoded: [Topic: [UInt8]] = [:]
  /// The room's counters that each topic was last made from.
  private var counters: [Topic: [Int]] = [:]
  private var chat = ChatRevision(lastID: 0, erasures: 0)
  /// By the last line that the client has. Clients that are served together have the same.
  private var encodedChat: [Int?: [UInt8]] = [:]
  private var encodedWholeQueue: (revision: [Int], json: JSON)?

  init(view: @escaping @MainActor () -> RoomView) {
    self.view = view
  }

  // MARK: For clients

  package func isNew(_ topic: Topic, to cursor: Cursor) -> Bool {
    cursor[topic] != revisions[topic.rawValue]
  }

  package func hasChat(for cursor: Cursor) -> Bool { cursor.chat != chat }

  package func take(_ topic: Topic, for cursor: inout Cursor) -> [UInt8]? {
    guard isNew(topic, to: cursor) else { return nil }
    cursor[topic] = revisions[topic.rawValue]
    let bytes = encoded[topic] ?? message(topic).json.bytes
    encoded[topic] = bytes
    return bytes
  }

  package func takeChat(for cursor: inout Cursor) -> [UInt8]? {
    guard cursor.chat != chat else { return nil }
    // After an erasure the client gets the whole history again.
    let after = cursor.chat?.erasures == chat.erasures ? cursor.chat?.lastID : nil
    cursor.chat = chat
    let bytes = encodedChat[after] ?? ServerMessage.chat(PartyView(view()), after: after).json.bytes
    encodedChat[after] = bytes
    return bytes
  }

  /// Ten thousand entries take many milliseconds to encode, and anyone in the room may ask for them.
  package func wholeQueue(of room: Room) -> JSON {
    let revision = [room.listedPlayback.queue.revision, room.quiz.revision]
    if let cached = encodedWholeQueue, cached.revision == revision { return cached.json }
    let json = JSON.encoded(view().queue(offset: 0, limit: .max).bytes)
    encodedWholeQueue = (revision, json)
    return json
  }

  // MARK: For the room

  func invalidate(_ topic: Topic) {
    revisions[topic.rawValue] &+= 1
    encoded[topic] = nil
  }

  /// A newcomer should be told where the room is now, not where it was at its last change.
  func refreshState() { encoded[.state] = nil }

  func forgetChat() { encodedChat = [:] }

  func forgetWholeQueue() { encodedWholeQueue = nil }

  /// Invalidates what the room's own counters say has changed. Returns whether anything has.
  func invalidateChanges(in room: Room) -> Bool {
    let before = revisions
    let feedback = room.queueScheduler.feedback
    let entry = Int(feedback.entry?.number ?? 0)
    invalidate(
      .queue, unless: [room.listedPlayback.queue.revision, entry, room.quiz.isOn ? 1 : 0])
    invalidate(.requests, unless: [room.queueScheduler.board.revision])
    invalidate(
      .tally,
      unless: [
        entry, feedback.scrubRevision, feedback.skipVoters.count,
        feedback.reactions.values.reduce(0, +), room.quiz.revision,
        room.quiz.game?.answerCount ?? 0, room.quiz.game?.awaitedCount ?? 0,
      ])
    let newChat = ChatRevision(lastID: room.chat.lastID, erasures: room.chat.erasures)
    guard newChat != chat else { return revisions != before }
    chat = newChat
    forgetChat()
    return true
  }

  private func invalidate(_ topic: Topic, unless unchanged: [Int]) {
    guard counters[topic] != unchanged else { return }
    counters[topic] = unchanged
    invalidate(topic)
  }

  private func message(_ topic: Topic) -> ServerMessage {
    let view = view()
    return switch topic {
    case .state: .state(view)
    case .members: .members(view.roster)
    case .tally: .tally(PartyView(view))
    case .queue: .queue(PartyView(view))
    case .requests: .requests(PartyView(view))
    }
  }
}
