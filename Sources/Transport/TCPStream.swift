import CWebSockets
import Core
import Glibc

/// A plain TCP connection. It holds one write at most that the kernel has not taken.
@MainActor
package final class TCPStream {
  private static let readBytes = 4096

  package var onData: ([UInt8]) -> Void = { _ in }
  /// What was backed up has gone.
  package var onDrained: () -> Void = {}
  /// Called once, on the loop's next turn after either side has closed.
  package var onClosed: () -> Void = {}

  private let descriptor: Int32
  private var unsent: ArraySlice<UInt8> = []
  private var isClosed = false
  private var poll: LoopHandle<uv_poll_t>?
  private lazy var farewell = Timer { [unowned self] in onClosed() }

  init(descriptor: Int32) {
    self.descriptor = descriptor
    let poll = LoopHandle<uv_poll_t> { [unowned self] in service() }
    self.poll = poll
    // This also makes the descriptor non-blocking.
    uv_poll_init(EventLoop.handle, poll.pointer, descriptor)
    watch()
  }

  package var canWrite: Bool { unsent.isEmpty && !isClosed }

  /// Only when `canWrite`.
  package func write(_ bytes: [UInt8]) {
    guard canWrite, !bytes.isEmpty else { return }
    unsent = bytes[...]
    Traffic.bytesSent += bytes.count
    send()
    if !unsent.isEmpty { watch() }
  }

  package func close() {
    guard !exchange(&isClosed, with: true) else { return }
    // libuv must let go of a descriptor before it is closed.
    uv_poll_stop(poll?.pointer)
    Glibc.close(descriptor)
    farewell.fire(after: .zero)
  }

  private func watch() {
    guard !isClosed else { return }
    let events = UV_READABLE.rawValue | (unsent.isEmpty ? 0 : UV_WRITABLE.rawValue)
    uv_poll_start(poll?.pointer, Int32(events)) { handle, _, _ in LoopAction.perform(handle) }
  }

  private func service() {
    if !unsent.isEmpty {
      send()
      if canWrite {
        watch()
        onDrained()
      }
    }
    guard !isClosed else { return }
    var buffer = [UInt8](repeating: 0, count: Self.readBytes)
    let count = recv(descriptor, &buffer, buffer.count, 0)
    if count > 0 {
      onData(Array(buffer[..<count]))
    } else if count == 0 || errno != EAGAIN {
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
  package func serveStreams(_ accept: @escaping (TCPStream, _ peer: String) -> Void) {
    start { accept(TCPStream(descriptor: $0), $1) }
  }
}
