/// Hands a stream's bytes to one thread that waits for them, and says when the sender should pause.
package final class ByteQueue: Sendable {
  private static let capacity = 128 * 1024
  private static let pieceBytes = 16 * 1024

  private let state = Lock((bytes: [UInt8](), isFull: false, hasEnded: false, isAwaited: false))
  private let arrival = Semaphore()
  private let onSpace: @Sendable () -> Void

  /// `onSpace` is called on the reader's thread when a queue that was full can take more.
  package init(onSpace: @escaping @Sendable () -> Void) {
    self.onSpace = onSpace
  }

  /// Takes all of `bytes`. Returns false if the sender should now wait for `onSpace`.
  package func add(_ bytes: some Collection<UInt8>) -> Bool {
    defer { wakeReader() }
    return state.withLock { state in
      if !state.hasEnded { state.bytes += bytes }
      if state.bytes.count >= Self.capacity { state.isFull = true }
      return !state.isFull
    }
  }

  /// The reader still gets what has been added.
  package func finish() {
    state.withLock { $0.hasEnded = true }
    wakeReader()
  }

  /// Ends the stream at once.
  package func discard() {
    state.withLock { $0.bytes = [] }
    finish()
  }

  /// Blocks. It gives nothing only at the end.
  package func take() -> [UInt8] {
    while true {
      let (piece, hasSpace, waits) = state.withLock { state in
        let piece = Array(state.bytes.prefix(Self.pieceBytes))
        state.bytes.removeFirst(piece.count)
        let hasSpace = state.isFull && state.bytes.count < Self.capacity / 2
        if hasSpace { state.isFull = false }
        state.isAwaited = piece.isEmpty && !state.hasEnded
        return (piece, hasSpace, state.isAwaited)
      }
      if hasSpace { onSpace() }
      guard waits else { return piece }
      arrival.wait()
    }
  }

  private func wakeReader() {
    let isAwaited = state.withLock { exchange(&$0.isAwaited, with: false) }
    if isAwaited { arrival.signal() }
  }
}
