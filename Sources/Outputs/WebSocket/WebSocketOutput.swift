package import Core
import Crypto
package import Rooms
package import Runtime
package import Store
package import Transport
package import Wire

/// Serves rooms to browsers and programs over WebSockets. It holds what all its sockets share.
@MainActor
package final class WebSocketOutput {
  /// What a socket's address leads to.
  package enum Destination {
    case room(RoomID)
    case speakers
    case home
  }

  package private(set) var audioMessageCount = 0
  /// The audio messages that followed a gap, because a listener had fallen behind the clock.
  package private(set) var lateMessageCount = 0

  /// Names this run of the server's clock, so that clients notice a restart.
  let clockName = Secret.text(length: 10)
  let site: Site
  let limits: Limits
  let members: Members
  let dispatcher: IntentDispatcher
  let limiter: RateLimiter
  let speakers: Speakers
  let home: Home
  let store: WriteBehindStore
  let scheduler: any Scheduler
  let log: any Log
  let schedule: SendSchedule
  var packetBytes = PacketBytesCache()

  package init(
    site: Site, limits: Limits, members: Members, dispatcher: IntentDispatcher,
    limiter: RateLimiter, speakers: Speakers, home: Home, store: WriteBehindStore,
    scheduler: any Scheduler, log: any Log
  ) {
    self.site = site
    self.limits = limits
    self.members = members
    self.dispatcher = dispatcher
    self.limiter = limiter
    self.speakers = speakers
    self.home = home
    self.store = store
    self.scheduler = scheduler
    self.log = log
    schedule = SendSchedule(scheduler: scheduler)
  }

  /// So many are connected that their clock probes are worth reading in batches.
  package var hasLargeCrowd: Bool { schedule.sessionCount >= 2000 }

  /// Returns the delegate for a new socket. With a `refusal`, the socket is told that and closed.
  package func accept(
    _ socket: any MessageSocket, to destination: Destination, from network: String,
    refusal: Refusal? = nil
  ) -> any WebSocketDelegate {
    let handshake = Handshake(socket: socket, to: destination, network: network, output: self)
    if let refusal { handshake.refuse(refusal) }
    return handshake
  }

  func countAudioMessage(isLate: Bool) {
    audioMessageCount += 1
    if isLate { lateMessageCount += 1 }
  }
}
