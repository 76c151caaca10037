package import Core
package import Crypto
import Posix
package import Rooms
package import Runtime
package import Store
package import Transport
package import Wire

/// Serves rooms to Sendspin devices. It holds what all their connections share.
@MainActor
package final class SendspinOutput {
  private static let tickInterval = TimeSpan.milliseconds(100)

  /// What devices show of the server.
  let name = "Tutti on \(Process.hostName)"
  let key: X25519Key
  let limits: Limits
  let speakers: Speakers
  let members: Members
  let dispatcher: IntentDispatcher
  let encoders: SharedEncoders
  let covers: any CoverSource
  let scheduler: any Scheduler
  var records: SendspinRecords {
    didSet { store.record(durably: true) { $0.sendspin = records } }
  }
  private let store: WriteBehindStore
  private var connections: [ObjectIdentifier: SendspinConnection] = [:]
  private lazy var timer = scheduler.makeTimer { [unowned self] in
    for connection in connections.values { connection.tick() }
  }

  package init(
    key: X25519Key, restoring records: SendspinRecords, limits: Limits, speakers: Speakers,
    members: Members, dispatcher: IntentDispatcher, encoders: SharedEncoders,
    covers: any CoverSource, store: WriteBehindStore, scheduler: any Scheduler
  ) {
    self.key = key
    self.records = records
    self.limits = limits
    self.speakers = speakers
    self.members = members
    self.dispatcher = dispatcher
    self.encoders = encoders
    self.covers = covers
    self.store = store
    self.scheduler = scheduler
  }

  /// Returns the delegate for a socket that a device has opened.
  package func accept(_ socket: any MessageSocket, from network: String) -> any WebSocketDelegate {
    connect(socket, to: network)
  }

  /// `finish` is called once the speaker is paired, or with the reason why it is not.
  package func pair(
    _ speaker: MemberID, with token: SendspinPairingToken,
    then finish: @escaping @MainActor (Refusal?) -> Void
  ) throws(Refusal) {
    guard
      let connection = connections.values.first(where: {
        $0.session?.member == speaker && !$0.isClosed
      })
    else { throw Refusal(.unknownMember, "No Sendspin speaker \(speaker.number) is connected.") }
    guard records.pairings.count < limits.speakers || records.pairings[token.publicKey] != nil
    else {
      throw Refusal(.tooManyDevices, "The server keeps \(limits.speakers) pairings.")
    }
    try connection.pair(with: token, then: finish)
  }

  func connect(_ socket: any MessageSocket, to network: String) -> SendspinConnection {
    let connection = SendspinConnection(socket: socket, peer: network, output: self)
    if connections.isEmpty { timer.fire(after: Self.tickInterval, repeating: true) }
    connections[ObjectIdentifier(connection)] = connection
    return connection
  }

  func forget(_ connection: SendspinConnection) {
    connections[ObjectIdentifier(connection)] = nil
    if connections.isEmpty { timer.cancel() }
  }

  func savePairing(
    _ psk: [UInt8], of deviceKey: [UInt8], then finish: @escaping @MainActor (Refusal?) -> Void
  ) {
    records.pairings[deviceKey] = psk
    store.whenSaved(finish)
  }
}
