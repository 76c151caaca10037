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

  package let feeds: FeedContext
  private let site: Site
  let limits: Limits
  let members: Members
  let dispatcher: IntentDispatcher
  let limiter: RateLimiter
  let speakers: Speakers
  let home: Home
  let store: WriteBehindStore
  let scheduler: any Scheduler
  let log: any Log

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
    feeds = FeedContext(clockName: Secret.text(length: 10), scheduler: scheduler) { scheduler.now }
  }

  /// Returns the delegate for a new socket. With a `refusal`, the socket is told that and closed.
  package func accept(
    _ socket: any MessageSocket, to destination: Destination, from network: String,
    refusal: Refusal? = nil
  ) -> any WebSocketDelegate {
    let handshake = Handshake(socket: socket, to: destination, network: network, output: self)
    if let refusal { handshake.refuse(refusal) }
    return handshake
  }

  func makeFeed(of room: RoomController, for socket: any MessageSocket, withParty: Bool) -> any Feed
  {
    (socket as? any RelayedSocket)?.makeFeed(of: room, withParty: withParty)
      ?? RoomFeed(of: room, for: socket, withParty: withParty, context: feeds)
  }

  func site(for socket: any MessageSocket) -> Site {
    guard let relayed = socket as? any RelayedSocket else { return site }
    return Site(page: site.page, securePort: relayed.securePort)
  }
}
