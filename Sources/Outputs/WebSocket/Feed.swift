package import Core
package import Rooms
package import Transport
package import Wire

/// Gives one socket what all of a room's members get: the state, the party and the audio.
@MainActor
package protocol Feed: AnyObject {
  var hasMoreToSend: Bool { get }
  /// Any audio that is due only extends a full buffer, so its messages may share one write.
  var isToppingUp: Bool { get }
  /// A new state is about to go out by another way. The member's own messages must wait for it.
  var awaitsBroadcast: Bool { get }
  /// With nil, the member wants no audio.
  func listen(to codec: Codec?, resume: ResumePoint?)
  func noteReport(roundTrip: TimeSpan, outputLatency: TimeSpan)
  func noteProbe(at instant: ServerInstant)
  func stateChanged()
  func partyChanged()
  func nextState() -> [UInt8]?
  /// Appends the most urgent message that is due, other than the state.
  func nextMessage(in buffer: inout [UInt8]) -> WebSocket.Kind?
  func end()
}

/// A socket that is on a relay, which feeds it from its own copy of the room.
@MainActor
package protocol RelayedSocket: MessageSocket {
  /// The relay's port for https, where that is served beside plain http.
  var securePort: Int? { get }
  func makeFeed(of room: RoomController, withParty: Bool) -> any Feed
}
