import Core

/// Throttles a download's progress events. It sends nothing after the final event or a
/// cancellation.
final class FileReporter {
  private static let interval = TimeSpan.milliseconds(100)

  private let loop: TransferLoop
  private let transfer: Transfer
  private var onEvent: ((FileEvent) -> Void)?
  private var unreported: FileRecord?
  private var isThrottled = false

  init(loop: TransferLoop, transfer: Transfer, onEvent: @escaping (FileEvent) -> Void) {
    self.loop = loop
    self.transfer = transfer
    self.onEvent = onEvent
  }

  var hasEnded: Bool { onEvent == nil || transfer.isCancelled }

  func wrote(_ record: FileRecord) {
    unreported = record
    if !isThrottled { flush() }
  }

  func end(with event: FileEvent) {
    // A failure carries no record, and the caller needs the last one to resume.
    if case .failed = event { flush() }
    send(event)
    onEvent = nil
  }

  private func flush() {
    isThrottled = unreported != nil
    guard let record = unreported else { return }
    unreported = nil
    send(.progress(record))
    loop.after(Self.interval) { [weak self] in self?.flush() }
  }

  private func send(_ event: FileEvent) {
    if !hasEnded { onEvent?(event) }
  }
}
