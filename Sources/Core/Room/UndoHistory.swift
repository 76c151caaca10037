/// The latest queue edits of a room, each with its sender, who alone can undo it.
struct UndoHistory: Sendable {
  private static let maxEditsPerSender = 20
  private static let maxEdits = 500
  /// The edits together hold at most this many times the queue's limit in entries.
  private static let maxQueuesHeld = 5

  /// The oldest is first.
  private var edits: [(sender: Sender, edit: QueueEdit)] = []

  func latest(of sender: Sender) -> QueueEdit? { edits.last { $0.sender == sender }?.edit }

  mutating func record(_ edit: QueueEdit, by sender: Sender, queueLimit: Int) {
    edits.append((sender, edit))
    let own = edits.indices.filter { edits[$0].sender == sender }
    if own.count > Self.maxEditsPerSender { edits.remove(at: own[0]) }
    var size = edits.reduce(0) { $0 + $1.edit.size }
    while edits.count > 1, edits.count > Self.maxEdits || size / Self.maxQueuesHeld > queueLimit {
      size -= edits.removeFirst().edit.size
    }
  }

  mutating func removeLatest(of sender: Sender) {
    if let index = edits.lastIndex(where: { $0.sender == sender }) { edits.remove(at: index) }
  }

  /// Once someone has moved playback, nobody else's undo takes it back.
  mutating func notePlaybackMoved(by sender: Sender) {
    for index in edits.indices where edits[index].sender != sender {
      edits[index].edit.keepPlayback()
    }
  }

  func hasRemoved(where test: (QueueEntry) -> Bool) -> Bool {
    edits.contains { $0.edit.hasRemoved(where: test) }
  }

  /// No undo will bring these entries back.
  mutating func forgetRemoved(where isUnwanted: (QueueEntry) -> Bool) {
    for index in edits.indices { edits[index].edit.forgetRemoved(where: isUnwanted) }
  }
}
