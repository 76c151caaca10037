import CWebSockets
import Core
import Runtime

/// A connection whose protocol only looks like HTTP. Tests stand in for it.
@MainActor
package protocol RawConnection: AnyObject {
  func write(_ bytes: [UInt8])
  func setReading(_ isReading: Bool)
  /// The delegate is told on a later turn of the loop.
  func close()
}

@MainActor
package protocol RawConnectionDelegate: AnyObject {
  func connectionReceived(_ bytes: [UInt8])
  func connectionClosed()
}

/// Takes the connections whose requests libwebsockets must not parse.
@MainActor
package protocol RawProtocol: AnyObject {
  /// How those requests start.
  var requestStarts: [String] { get }
  func accept(_ connection: any RawConnection) -> any RawConnectionDelegate
}

/// A connection in libwebsockets' raw mode, plain or secure.
@MainActor
final class RawStream: RawConnection {
  /// Nil once closed.
  private var link: Link?
  var delegate: (any RawConnectionDelegate)?
  private lazy var closeTimer = LoopTimer { [unowned self] in link?.abort() }

  init(link: Link) {
    self.link = link
  }

  func write(_ bytes: [UInt8]) {
    _ = link?.write {
      $0 += bytes
      return LWS_WRITE_HTTP
    }
  }

  func setReading(_ isReading: Bool) {
    guard let link else { return }
    lws_rx_flow_control(link.handle, isReading ? tutti_lws_resume_now : 0)
  }

  func close() {
    if link != nil { closeTimer.fire(after: .zero) }
  }

  func closed() {
    link = nil
    closeTimer.close()
    delegate.take()?.connectionClosed()
  }
}
