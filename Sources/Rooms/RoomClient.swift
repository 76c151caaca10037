package import Core
import Wire

/// One connection of a room's member, such as a WebSocket or a Snapcast speaker.
@MainActor
package protocol RoomClient: AnyObject {
  func receive(_ notice: RoomNotice)
}

/// What a room tells its clients. Most notices only say that something has changed. A client reads
/// the newest value when it can send it, so a slow one queues nothing.
package enum RoomNotice {
  case stateChanged
  /// The members, the tally, the queue, the requests or the chat.
  case partyChanged
  case ownMemberChanged
  case ownVotesChanged
  case ownScoreChanged
  /// A message to pass on, as JSON.
  case text([UInt8])
  case measureRoundTrip
  /// The member may not stay. The client must leave the room.
  case dismissed(Refusal)

  static func message(_ message: ServerMessage) -> RoomNotice { .text(message.json.bytes) }
}
