/// Passes an upload or a DJ's stream on to the server. The guest is not read while the link is busy, or
/// while the server has yet to take too much of what they have sent.
@MainActor
final class ForwardedBody {
  private let tunnel: Tunnel
  /// Nil once the body has ended.
  private var setReading: ((Bool) -> Void)?
  private var credit = 512 * 1024
  private var isHeld = false
  private var isReading = true

  init(in tunnel: Tunnel, setReading: @escaping (Bool) -> Void) {
    self.tunnel = tunnel
    self.setReading = setReading
  }

  func send(_ bytes: Blob) {
    tunnel.send(.data(bytes, isText: false))
    credit -= bytes.count
    if !isHeld, !tunnel.uplink.link.hasRoomForBulk {
      isHeld = true
      tunnel.uplink.hold(self)
    }
    updateReading()
  }

  func addCredit(_ count: Int) {
    credit = min(credit + count, .maxPacked)
    updateReading()
  }

  /// The link has room again.
  func release() {
    isHeld = false
    updateReading()
  }

  func end() { setReading = nil }

  private func updateReading() {
    let mayRead = credit > 0 && !isHeld
    if exchange(&isReading, with: mayRead) != mayRead { setReading?(mayRead) }
  }
}
