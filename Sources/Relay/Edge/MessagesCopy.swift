import Rooms

/// A relay's copy of a room's shared messages, under the server's own revisions.
@MainActor
final class MessagesCopy: SharedMessages {
  typealias ChatRevision = BroadcastCache.ChatRevision

  private struct ChatStep {
    let after: ChatRevision?
    let revision: ChatRevision
    let text: [UInt8]
  }

  /// A client that is further behind than this gets the whole history.
  private static let maxChatSteps = 16

  private var revisions = BroadcastCache.Cursor()
  private var texts: [BroadcastCache.Topic: [UInt8]] = [:]
  private var chatHistory: ChatStep?
  private var chatSteps: [ChatStep] = []

  /// What is no longer kept up to date must not be shown.
  func clear() {
    revisions = BroadcastCache.Cursor()
    texts = [:]
    chatHistory = nil
    chatSteps = []
  }

  func set(_ topic: BroadcastCache.Topic, revision: Int32, to text: Blob) {
    revisions[topic] = revision
    texts[topic] = Array(text)
  }

  func addChat(after: ChatRevision?, revision: ChatRevision, _ text: Blob) {
    let step = ChatStep(after: after, revision: revision, text: Array(text))
    if after == nil {
      chatHistory = step
    } else {
      chatSteps = (chatSteps + [step]).suffix(Self.maxChatSteps)
    }
  }

  /// A newcomer's first state comes from the server itself, and may be newer than this copy's.
  func isNew(_ topic: BroadcastCache.Topic, to cursor: BroadcastCache.Cursor) -> Bool {
    revisions[topic] &- cursor[topic] > 0
  }

  func take(_ topic: BroadcastCache.Topic, for cursor: inout BroadcastCache.Cursor) -> [UInt8]? {
    guard isNew(topic, to: cursor) else { return nil }
    cursor[topic] = revisions[topic]
    return texts[topic]
  }

  func hasChat(for cursor: BroadcastCache.Cursor) -> Bool { cursor.chat != chatHistory?.revision }

  func takeChat(for cursor: inout BroadcastCache.Cursor) -> [UInt8]? {
    guard hasChat(for: cursor) else { return nil }
    let step = chatSteps.last { [has = cursor.chat] in $0.after == has } ?? chatHistory
    cursor.chat = step?.revision
    return step?.text
  }
}
