import Transport

/// DJ software's connection to a relay.
@MainActor
final class RemoteRaw: RemoteGuest, RawConnection {
  private let tunnel: Int
  private let peer: RelayPeer
  private var delegate: (any RawConnectionDelegate)?
  private var credit = BodyCredit()

  init(tunnel: Int, peer: RelayPeer) {
    self.tunnel = tunnel
    self.peer = peer
    delegate = peer.hub.services.raw.accept(self)
  }

  func receive(_ event: GuestEvent) {
    guard case .data(let bytes, _) = event else { return }
    delegate?.connectionReceived(Array(bytes))
    if let grant = credit.grant(after: bytes.count) { peer.send(grant, on: tunnel) }
  }

  func end() { delegate.take()?.connectionClosed() }

  func write(_ bytes: [UInt8]) { peer.send(.data(bytes[...]), on: tunnel) }

  func setReading(_ isReading: Bool) {
    credit.isReading = isReading
    if let grant = credit.grant() { peer.send(grant, on: tunnel) }
  }

  func close() {
    peer.send(.close(.goingAway), on: tunnel)
    peer.endSoon(tunnel)
  }
}
