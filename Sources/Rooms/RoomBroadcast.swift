import Core
import Wire

/// Knows a room's clients, tells them what has changed, and holds the messages that they all get.
@MainActor
package final class RoomBroadcast {
  package let cache: BroadcastCache
  private var clients: [MemberID: [any RoomClient]] = [:]
  package private(set) var clientCount = 0
  private let onState: @MainActor () -> Void
  /// Rises with each change to the state or to the members.
  private(set) var revision = 0
  /// Passes the shared messages on to relays. It is told what all clients are, but is no member.
  package weak var publisher: (any RoomClient)?

  /// `onState` is called when the state has changed.
  init(view: @escaping @MainActor () -> RoomView, onState: @escaping @MainActor () -> Void) {
    self.onState = onState
    cache = BroadcastCache(view: view)
  }

  /// In a crowd, clients are not told of each change to the party. They look once a second.
  package var isCrowd: Bool { clientCount > Roster.maxListed }

  func add(_ client: any RoomClient, of member: MemberID) {
    clients[member, default: []].append(client)
    clientCount += 1
    cache.refreshState()
  }

  func remove(_ client: any RoomClient, of member: MemberID) {
    let remaining = clients[member]?.filter { $0 !== client } ?? []
    clients[member] = remaining.isEmpty ? nil : remaining
    clientCount -= 1
  }

  func notify(_ member: MemberID, _ notice: RoomNotice) {
    for client in clients[member] ?? [] { client.receive(notice) }
  }

  func notifyAll(_ notice: RoomNotice) {
    publisher?.receive(notice)
    for client in clients.values.joined() { client.receive(notice) }
  }

  func announce(_ topic: BroadcastCache.Topic) {
    cache.invalidate(topic)
    if topic == .state || topic == .members { revision += 1 }
    guard topic == .state else { return notifyOfParty() }
    notifyAll(.stateChanged)
    onState()
  }

  /// Announces whatever the room's own revision counters say has changed.
  func announceChanges(in room: Room) {
    let hasChanged = cache.invalidateChanges(in: room)
    if hasChanged { notifyOfParty() }
  }

  func rosterChanged() {
    cache.invalidate(.tally)
    announce(.members)
  }

  /// Announces whatever shows one of these tracks.
  func tracksChanged(_ tracks: Set<TrackID>, in room: Room, now: ServerInstant) {
    cache.forgetWholeQueue()
    let playback = room.visiblePlayback
    let current = playback.destination(now: now).entry
    let upcoming = room.listedPlayback.queue.entries(
      after: room.listedPlayback.destination(now: now).entry
    ).prefix(PartyView.pageSize)
    if !tracks.isDisjoint(with: upcoming.lazy.map(\.track)) { announce(.queue) }
    if !tracks.isDisjoint(with: room.queueScheduler.board.requests.lazy.map(\.track)) {
      announce(.requests)
    }
    let inState = ([current] + playback.timeline.segments.map(\.entry)).compactMap { $0?.track }
    if current != nil, !tracks.isDisjoint(with: inState) { announce(.state) }
  }

  /// Announces whatever shows the member's name.
  func memberWasRenamed(_ member: MemberID, in room: Room) {
    let sender = Sender.member(member)
    cache.forgetChat()
    if room.quiz.game?.scoreboard[member] != nil, !isCrowd { announce(.state) }
    if room.queueScheduler.board.requests.contains(where: { $0.by == sender }) {
      announce(.requests)
    }
    let hasQueued = room.visiblePlayback.queue.entries.contains { $0.addedBy?.sender == sender }
    guard hasQueued || room.queueScheduler.line.order.contains(member) else { return }
    cache.forgetWholeQueue()
    announce(.queue)
    if !isCrowd { announce(.state) }
  }

  private func notifyOfParty() {
    if !isCrowd { notifyAll(.partyChanged) }
  }
}
