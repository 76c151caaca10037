import Addresses
import Core
import Posix

/// Downloads one file to disk, over as many requests as it takes. It carries out the decisions of
/// `Resumption` and `RetrySchedule`. The running request or the retry timer keeps the job alive.
final class FileJob: ResponseHandler {
  /// Why a response was not read to its end.
  private enum Interruption {
    case requestAgain
    case refused(FetchError)
    case final(FileEvent)
  }

  private let context: DownloadContext
  private let reporter: FileReporter
  private let origin: RedirectChain
  private let file: GrowingFile
  private let limit: Int
  private var resumption: Resumption
  private var schedule: RetrySchedule
  private weak var request: Request?
  private var interruption: Interruption?
  private var isReading = false
  /// Where the redirects last led. A request to that address is likelier to get the same adverts.
  private var lastRedirect: RedirectChain?
  /// The furthest position that any response has reached. Passing it counts as progress, even while
  /// the bytes are only compared with those on disk.
  private var furthest = 0

  init(
    at address: String, into path: Path, resuming: FileRecord?, limit: Int,
    on context: DownloadContext,
    reporter: FileReporter
  ) throws(FetchError) {
    origin = try RedirectChain(from: address)
    do { file = try GrowingFile(path) } catch { throw .storage(error) }
    self.limit = limit
    self.context = context
    self.reporter = reporter
    resumption = Resumption(bytesOnDisk: file.size, remembered: resuming, limit: limit)
    schedule = RetrySchedule(timeouts: context.timeouts, now: TransferLoop.now)
  }

  func sendRequest() {
    guard !reporter.hasEnded else { return }
    interruption = nil
    isReading = false
    let first = resumption.firstWanted
    let headers = first > 0 ? ["Range: bytes=\(first)-"] : []
    let request = Request(
      .file, by: lastRedirect ?? origin, headers: headers, on: context, for: self)
    self.request = request
    request.start()
  }

  func stop() { request?.stop() }

  func receive(_ head: ResponseHead, by chain: RedirectChain) -> Bool {
    let host = chain.current.host
    let decision = resumption.receive(head)
    interruption =
      decision == .unusable ? .refused(.status(of: head, host: host)) : interruption(for: decision)
    isReading = interruption == nil
    if isReading { lastRedirect = chain.redirects > 0 ? chain : nil }
    return isReading
  }

  func receive(_ piece: UnsafeRawBufferPointer) -> Bool {
    guard !reporter.hasEnded else { return false }
    do {
      interruption = interruption(for: try store(piece))
    } catch {
      interruption = .final(.failed(.storage(error)))
    }
    return interruption == nil
  }

  func requestEnded(by chain: RedirectChain, with error: FetchError?) {
    guard !reporter.hasEnded else { return }
    let failure = error ?? .cutShort(host: chain.current.host)
    switch interruption {
    case .requestAgain: sendRequest()
    case .refused(let refusal): retry(after: refusal)
    case .final(let event): reporter.end(with: event)
    case nil:
      switch isReading ? resumption.end(cleanly: error == nil) : .cutShort {
      case .finished: reporter.end(with: .finished(resumption.record))
      case .changed: reporter.end(with: .changed)
      case .cutShort: retry(after: failure)
      }
    }
  }

  private func interruption(for decision: Resumption.Decision) -> Interruption? {
    switch decision {
    case .read, .unusable: nil
    case .requestAgain: .requestAgain
    case .changed: .final(.changed)
    case .tooLarge: .final(.failed(.tooLarge(limit: limit)))
    }
  }

  private func store(_ piece: UnsafeRawBufferPointer) throws(Failure) -> Resumption.Decision {
    let decision = resumption.decision(onNext: piece.count)
    guard decision == .read else { return decision }
    let repeated = resumption.repeated(of: piece.count)
    guard try file.holds(.init(rebasing: piece[..<repeated]), at: resumption.position) else {
      return .changed
    }
    try file.append(.init(rebasing: piece[repeated...]))
    resumption.advance(by: piece.count)
    if resumption.position > furthest {
      furthest = resumption.position
      schedule.madeProgress(now: TransferLoop.now)
    }
    if repeated < piece.count { reporter.wrote(resumption.record) }
    return .read
  }

  private func retry(after error: FetchError) {
    if !isReading, lastRedirect != nil {
      // A redirect's target is often signed and expires, so start from the first address again.
      lastRedirect = nil
      if !error.isTransient { return sendRequest() }
    }
    guard let delay = schedule.delay(after: error, hasBytes: file.size > 0, now: TransferLoop.now)
    else { return reporter.end(with: .failed(error)) }
    context.loop.after(delay) { self.sendRequest() }
  }
}
