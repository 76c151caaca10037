/// A room's shared messages, as a client reads them: on the server, or from a relay's copy.
@MainActor
package protocol SharedMessages: AnyObject {
  func isNew(_ topic: BroadcastCache.Topic, to cursor: BroadcastCache.Cursor) -> Bool
  /// The topic's message, if the client has not had it yet.
  func take(_ topic: BroadcastCache.Topic, for cursor: inout BroadcastCache.Cursor) -> [UInt8]?
  func hasChat(for cursor: BroadcastCache.Cursor) -> Bool
  /// The chat that the client has not had yet.
  func takeChat(for cursor: inout BroadcastCache.Cursor) -> [UInt8]?
}

extension SharedMessages {
  package func hasPartyMessage(for cursor: BroadcastCache.Cursor) -> Bool {
    hasChat(for: cursor) || BroadcastCache.partyTopics.contains { isNew($0, to: cursor) }
  }

  /// The next of the tally, the queue, the requests and the chat that the client has not had yet.
  package func takePartyMessage(for cursor: inout BroadcastCache.Cursor) -> [UInt8]? {
    let topic = BroadcastCache.partyTopics.first { isNew($0, to: cursor) }
    return topic.flatMap { take($0, for: &cursor) } ?? takeChat(for: &cursor)
  }
}
