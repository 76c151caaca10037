import Core
import Transport

/// DJ software's connection to a relay, whose bytes go to the server as they are.
@MainActor
final class GuestRaw: Guest, RawConnectionDelegate {
  let isListener = true
  private let connection: any RawConnection
  private let tunnel: Tunnel
  private let body: ForwardedBody

  init(_ connection: any RawConnection, tunnel: Tunnel) {
    self.connection = connection
    self.tunnel = tunnel
    body = ForwardedBody(in: tunnel, setReading: connection.setReading)
  }

  func connectionReceived(_ bytes: [UInt8]) { body.send(bytes[...]) }
  func connectionClosed() { tunnel.close() }

  func receive(_ event: ServerEvent) {
    switch event {
    case .data(let bytes): connection.write(Array(bytes))
    case .credit(let count): body.addCredit(count)
    case .close: dismiss(nil)
    default: break
    }
  }

  func tick() {}

  func dismiss(_ refusal: Refusal?) {
    tunnel.close()
    connection.close()
  }
}
