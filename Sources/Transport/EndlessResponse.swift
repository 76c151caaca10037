import Core

/// The body of a response that never ends. Tests stand in for it.
@MainActor
package protocol EndlessBody: AnyObject {
  /// False once either side has closed.
  var isOpen: Bool { get }
  /// Tries again to send what the kernel did not take. Returns whether nothing is left.
  func flush() -> Bool
  /// Call this only after `flush` has returned true.
  func write(_ bytes: [UInt8])
  func close()
}

/// Writes an endless body past libwebsockets. Until a response is complete, version 4.1 either spins
/// on input that it does not read or, with reading off, spins on output that it does not flush. So
/// reading stays off, and the library never gets bytes to hold.
@MainActor
final class EndlessResponse: EndlessBody {
  /// Nil once closed.
  private var link: Link?
  private var unsent: ArraySlice<UInt8> = []

  init(link: Link) {
    self.link = link
  }

  var isOpen: Bool { link != nil }

  func flush() -> Bool {
    while let link, !unsent.isEmpty {
      guard let count = link.sendDirectly(unsent) else {
        close()
        break
      }
      if count == 0 { break }
      unsent = count == unsent.count ? [] : unsent.dropFirst(count)
    }
    return isOpen && unsent.isEmpty
  }

  func write(_ bytes: [UInt8]) {
    guard unsent.isEmpty else { return }
    unsent = bytes[...]
    Traffic.bytesSent += bytes.count
    _ = flush()
  }

  /// The web server's next sweep ends the connection, as that may not be done inside a callback.
  func close() {
    link?.resetOnClose()
    link = nil
  }

  func connectionClosed() { link = nil }
}
