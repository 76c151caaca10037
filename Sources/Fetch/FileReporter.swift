import Core

/// Paces a file's events, and sends none after the final one or a cancellation.
final class FileReporter {
  private static let interval = TimeSpan.milliseconds(100)

  private let loop: TransferLoop
  private let transfer: Transfer
  private var onEvent: ((FileEvent) -> Void)?
  private var unreported: FileRecord?
  private var isResting = false

  init(loop: TransferLoop, transfer: Transfer, onEvent: @escaping (FileEvent) -> Void) {
    (self.loop, self.transfer, self.onEvent) = (loop, transfer, onEvent)
  }

  var isOver: Bool { onEvent == nil || transfer.isCancelled }

  func wrote(_ record: FileRecord) {
    unreported = record
    if !isResting { flush() }
  }

  func end(with event: FileEvent) {
    // A failure carries no record, and the caller needs the last one to resume.
    if case .failed = event { flush() }
    send(event)
    onEvent = nil
  }

  private func flush() {
    isResting = unreported != nil
    guard let record = unreported.take() else { return }
    send(.progress(record))
    loop.after(Self.interval) { [weak self] in self?.flush() }
  }

  private func send(_ event: FileEvent) {
    if !isOver { onEvent?(event) }
  }
}
