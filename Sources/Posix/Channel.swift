import Glibc

/// Whole messages over a socket between a process and its child.
package final class Channel: Sendable {
  package enum Interruption: Error {
    case closed
    case timedOut
  }

  private static let maxMessage = 64 << 20

  private let descriptor: Int32

  init(descriptor: Int32) {
    self.descriptor = descriptor
  }

  deinit { close(descriptor) }

  /// A child process's channel to its parent.
  package static func toParent() -> Channel { Channel(descriptor: STDIN_FILENO) }

  package func send(_ message: [UInt8]) throws(Interruption) {
    var rest = (withUnsafeBytes(of: message.count, Array.init) + message)[...]
    while !rest.isEmpty {
      let sent = rest.withUnsafeBytes {
        Glibc.send(descriptor, $0.baseAddress, $0.count, Int32(MSG_NOSIGNAL))
      }
      guard sent >= 0 || errno == EINTR else { throw .closed }
      rest = rest.dropFirst(max(sent, 0))
    }
  }

  /// With no limit, waits for ever.
  package func receive(withinSeconds limit: Int?) throws(Interruption) -> [UInt8] {
    let length = try read(MemoryLayout<Int>.size, withinSeconds: limit).withUnsafeBytes {
      $0.loadUnaligned(as: Int.self)
    }
    guard (0...Self.maxMessage).contains(length) else { throw .closed }
    return try read(length, withinSeconds: limit)
  }

  private func read(_ count: Int, withinSeconds limit: Int?) throws(Interruption) -> [UInt8] {
    var bytes = [UInt8](repeating: 0, count: count)
    var filled = 0
    while filled < count {
      var wanted = pollfd(fd: descriptor, events: Int16(POLLIN), revents: 0)
      let ready = poll(&wanted, 1, limit.map { Int32(clamping: $0 * 1000) } ?? -1)
      if ready == 0 { throw .timedOut }
      if ready < 0 { continue }
      let got = bytes.withUnsafeMutableBytes {
        recv(descriptor, $0.baseAddress?.advanced(by: filled), count - filled, 0)
      }
      guard got > 0 else { throw .closed }
      filled += got
    }
    return bytes
  }
}
