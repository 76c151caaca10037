import CWebSockets
import Core
import Glibc
import Runtime

/// A connection that carries bytes both ways. Tests stand in for it.
@MainActor
package protocol ByteStream: AnyObject {
  /// False while an earlier write is still waiting for the kernel.
  var canWrite: Bool { get }
  /// Does nothing unless `canWrite`.
  func write(_ bytes: [UInt8])
  func close()
}

@MainActor
package protocol ByteStreamDelegate: AnyObject {
  func streamReceived(_ bytes: [UInt8])
  /// The kernel has taken the write that was waiting.
  func streamDrained()
  /// Called once, on the loop's next turn after either side has closed.
  func streamClosed()
  /// The peer will send no more. Returns whether the stream should stay open for writing.
  func streamOutlastsInput() -> Bool
}

extension ByteStreamDelegate {
  package func streamOutlastsInput() -> Bool { false }
}

/// A plain TCP connection. It holds one write at most that the kernel has not taken.
@MainActor
final class TCPStream: ByteStream {
  private static let readBytes = 4096

  private let descriptor: Int32
  /// The delegate owns the stream.
  private weak var delegate: (any ByteStreamDelegate)?
  private var unsent: ArraySlice<UInt8> = []
  private var isClosed = false
  private var hasInputEnded = false
  private lazy var watcher = DescriptorWatcher(descriptor) { [unowned self] in service() }
  private lazy var closeTimer = LoopTimer { [unowned self] in delegate?.streamClosed() }

  @discardableResult init(descriptor: Int32, makeDelegate: (TCPStream) -> any ByteStreamDelegate) {
    self.descriptor = descriptor
    // A peer that vanishes while it only waits would otherwise keep its place for ever.
    TCPListener.set(SO_KEEPALIVE, level: SOL_SOCKET, to: 1, on: descriptor)
    watch()
    delegate = makeDelegate(self)
  }

  var canWrite: Bool { unsent.isEmpty && !isClosed }

  func write(_ bytes: [UInt8]) {
    guard canWrite, !bytes.isEmpty else { return }
    unsent = bytes[...]
    Traffic.bytesSent += bytes.count
    send()
    if !unsent.isEmpty { watch() }
  }

  func close() {
    guard !isClosed else { return }
    isClosed = true
    watcher.close()
    Glibc.close(descriptor)
    closeTimer.fire(after: .zero)
  }

  private func watch() {
    if !isClosed { watcher.start(forReading: !hasInputEnded, forWriting: !unsent.isEmpty) }
  }

  private func service() {
    if !unsent.isEmpty {
      send()
      if canWrite {
        watch()
        delegate?.streamDrained()
      }
    }
    guard !isClosed, !hasInputEnded else { return }
    var buffer = [UInt8](repeating: 0, count: Self.readBytes)
    let count = recv(descriptor, &buffer, buffer.count, 0)
    if count > 0 {
      delegate?.streamReceived(Array(buffer[..<count]))
    } else if count == 0 {
      hasInputEnded = true
      watch()
      if delegate?.streamOutlastsInput() != true { close() }
    } else if errno != EAGAIN {
      close()
    }
  }

  private func send() {
    let sent = unsent.withUnsafeBytes {
      Glibc.send(descriptor, $0.baseAddress, $0.count, Int32(MSG_NOSIGNAL))
    }
    if sent >= 0 {
      unsent = sent == unsent.count ? [] : unsent.dropFirst(sent)
    } else if errno != EAGAIN {
      close()
    }
  }
}

extension TCPListener {
  /// `accept` returns each new connection's delegate, and must keep that alive.
  package func serveStreams(
    _ accept: @escaping (any ByteStream, _ peer: String) -> any ByteStreamDelegate
  ) {
    start { descriptor, peer in
      TCPStream(descriptor: descriptor) { accept($0, peer) }
    }
  }
}
