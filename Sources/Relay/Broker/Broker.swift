package import Core

package struct BrokerMessage: Sendable {
  package let subject: String
  package let bytes: [UInt8]
  /// By this machine's clock, before any wait for the main loop.
  package let arrived: ServerInstant

  package init(subject: String, bytes: [UInt8], arrived: ServerInstant) {
    self.subject = subject
    self.bytes = bytes
    self.arrived = arrived
  }
}

/// Carries messages from one sender in order, but may lose any of them. It is NATS, or a test's stand-in.
@MainActor
package protocol Broker: AnyObject {
  var isConnected: Bool { get }
  func publish(_ bytes: [UInt8], to subject: String)
  /// A subject that ends in `>` stands for all that start as it does.
  func subscribe(to subject: String, _ handler: @escaping @MainActor (BrokerMessage) -> Void)
  func unsubscribe(from subject: String)
}
