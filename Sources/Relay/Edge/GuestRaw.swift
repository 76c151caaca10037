import Core
import Transport

/// DJ software's connection to a relay, whose bytes go to the server as they are.
@MainActor
final class GuestRaw: Guest, RawConnectionDelegate {
  let isListener = true
  private unowned let connection: any RawConnection
  private let tunnel: Tunnel
  private var credit = SendingCredit()
  private var isReading = true

  init(_ connection: any RawConnection, tunnel: Tunnel) {
    self.connection = connection
    self.tunnel = tunnel
  }

  func connectionReceived(_ bytes: [UInt8]) {
    tunnel.send(.data(bytes[...], isText: false))
    credit.spend(bytes.count)
    updateReading()
  }

  func connectionClosed() { tunnel.close() }

  func receive(_ event: ServerEvent) {
    switch event {
    case .data(let bytes): connection.write(Array(bytes))
    case .credit(let count):
      credit.add(count)
      updateReading()
    case .close: dismiss(nil)
    default: break
    }
  }

  func tick() { updateReading() }

  func dismiss(_ refusal: Refusal?) {
    tunnel.close()
    connection.close()
  }

  private func updateReading() {
    let mayRead = credit.isAvailable && !tunnel.uplink.link.isCongested
    if exchange(&isReading, with: mayRead) != mayRead { connection.setReading(mayRead) }
  }
}
