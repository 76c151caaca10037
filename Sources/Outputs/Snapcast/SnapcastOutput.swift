package import Core
package import Rooms
package import Runtime
package import Transport

/// Serves rooms to Snapcast speakers.
@MainActor
package final class SnapcastOutput {
  private static let tickInterval = TimeSpan.milliseconds(100)

  /// Nil to choose by the kind of speaker.
  let codec: SpeakerFormat.Codec?
  let encoders: SharedEncoders
  let limits: Limits
  let speakers: Speakers
  let members: Members
  let scheduler: any Scheduler
  private var connections: [ObjectIdentifier: SnapcastConnection] = [:]
  private lazy var timer = scheduler.makeTimer { [unowned self] in
    for connection in connections.values { connection.tick() }
  }

  package init(
    codec: SpeakerFormat.Codec?, encoders: SharedEncoders, limits: Limits, speakers: Speakers,
    members: Members, scheduler: any Scheduler
  ) {
    self.codec = codec
    self.encoders = encoders
    self.limits = limits
    self.speakers = speakers
    self.members = members
    self.scheduler = scheduler
  }

  /// Returns the delegate for a new connection.
  package func accept(_ stream: any ByteStream, from peer: String) -> any ByteStreamDelegate {
    let connection = SnapcastConnection(stream: stream, peer: peer, output: self)
    if connections.isEmpty { timer.fire(after: Self.tickInterval, repeating: true) }
    connections[ObjectIdentifier(connection)] = connection
    if connections.count > limits.speakers {
      speakers.logRefusal(
        Refusal(.tooManyDevices, "The server takes \(limits.speakers) speakers."), of: peer)
      connection.close()
    }
    return connection
  }

  func forget(_ connection: SnapcastConnection) {
    connections[ObjectIdentifier(connection)] = nil
    if connections.isEmpty { timer.cancel() }
  }
}
