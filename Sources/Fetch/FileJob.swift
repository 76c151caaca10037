import Addresses
import Core
import Posix

/// Brings one file to disk, over as many requests as it takes. `Resumption` and `RetrySchedule`
/// decide, and this acts. Its request or its timer keeps it alive.
final class FileJob: Recipient {
  /// Why a response was not read to its end.
  private enum Interruption {
    case askAgain
    case refused(FetchError)
    case final(FileEvent)
  }

  private let network: Network
  private let reporter: FileReporter
  private let origin: Route
  private let file: GrowingFile
  private let limit: Int
  private var resumption: Resumption
  private var schedule: RetrySchedule
  private weak var request: Request?
  private var interruption: Interruption?
  private var isReading = false
  /// Where the redirects last led. Asking there is likelier to get the same adverts.
  private var shortcut: Route?
  /// Comparing counts as progress too, the first time that it gets so far.
  private var furthest = 0

  init(
    at address: String, into path: Path, resuming: FileRecord?, limit: Int, on network: Network,
    reporter: FileReporter
  ) throws(FetchError) {
    origin = try Route(from: address)
    do { file = try GrowingFile(path) } catch { throw .storage(error) }
    (self.limit, self.network, self.reporter) = (limit, network, reporter)
    resumption = Resumption(bytesOnDisk: file.size, remembered: resuming, limit: limit)
    schedule = RetrySchedule(timeouts: network.timeouts, now: TransferLoop.now)
  }

  func ask() {
    guard !reporter.isOver else { return }
    (interruption, isReading) = (nil, false)
    let first = resumption.firstWanted
    let headers = ["Accept-Encoding: identity"] + (first > 0 ? ["Range: bytes=\(first)-"] : [])
    let request = Request(.file, by: shortcut ?? origin, headers: headers, on: network, for: self)
    self.request = request
    request.start()
  }

  func stop() { request?.stop() }

  func receive(_ head: ResponseHead, by route: Route) -> Bool {
    let host = route.current.host
    guard !head.isCompressed || head.status >= 300 else {
      let reason = "\(host) sends the file compressed, though asked not to"
      interruption = .final(.failed(FetchError(kind: .connection, reason: reason)))
      return false
    }
    let verdict = resumption.receive(head)
    interruption =
      verdict == .unusable ? .refused(.status(of: head, host: host)) : interruption(for: verdict)
    isReading = interruption == nil
    if isReading { shortcut = route.redirects > 0 ? route : nil }
    return isReading
  }

  func receive(_ piece: UnsafeRawBufferPointer) -> Bool {
    guard !reporter.isOver else { return false }
    do {
      interruption = interruption(for: try store(piece))
    } catch {
      interruption = .final(.failed(.storage(error)))
    }
    return interruption == nil
  }

  func requestEnded(by route: Route, with error: FetchError?) {
    guard !reporter.isOver else { return }
    let trouble = error ?? .cutShort(host: route.current.host)
    switch interruption {
    case .askAgain: ask()
    case .refused(let refusal): retry(after: refusal)
    case .final(let event): reporter.end(with: event)
    case nil:
      switch isReading ? resumption.end(cleanly: error == nil) : .cutShort {
      case .finished: reporter.end(with: .finished(resumption.record))
      case .changed: reporter.end(with: .changed)
      case .cutShort: retry(after: trouble)
      }
    }
  }

  private func interruption(for verdict: Resumption.Verdict) -> Interruption? {
    switch verdict {
    case .read, .unusable: nil
    case .askAgain: .askAgain
    case .changed: .final(.changed)
    case .tooLarge: .final(.failed(.tooLarge(limit: limit)))
    }
  }

  private func store(_ piece: UnsafeRawBufferPointer) throws(Failure) -> Resumption.Verdict {
    let verdict = resumption.verdict(onNext: piece.count)
    guard verdict == .read else { return verdict }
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
    // The end of a redirect is often signed, and expires.
    if !isReading, shortcut.take() != nil, !error.mayPass { return ask() }
    guard let delay = schedule.delay(after: error, hasBytes: file.size > 0, now: TransferLoop.now)
    else { return reporter.end(with: .failed(error)) }
    network.loop.after(delay) { self.ask() }
  }
}
