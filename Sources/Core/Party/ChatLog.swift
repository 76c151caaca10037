/// One chat message.
package struct ChatLine: Equatable, Sendable {
  package let id: Int
  package let sender: Sender
  package let text: String
  package let instant: ServerInstant
}

/// A room's latest chat.
package struct ChatLog: Sendable {
  /// The limit for a message, in Unicode scalars.
  package static let maxLine = 300
  static let linesKept = 200

  package private(set) var lines: [ChatLine] = []
  package private(set) var lastID = 0
  /// Rises each time that lines are erased.
  package private(set) var erasures = 0

  mutating func add(_ text: String, from sender: Sender, now: ServerInstant) {
    lastID += 1
    lines.append(ChatLine(id: lastID, sender: sender, text: text, instant: now))
    if lines.count > Self.linesKept { lines.removeFirst() }
  }

  mutating func erase(from sender: Sender) {
    guard lines.contains(where: { $0.sender == sender }) else { return }
    lines.removeAll { $0.sender == sender }
    erasures += 1
  }
}
