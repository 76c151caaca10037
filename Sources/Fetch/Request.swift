import Addresses
import CCurl
import Core
import Posix

/// What every request of one downloader shares.
struct DownloadContext: Sendable {
  let loop: TransferLoop
  let allowsPrivateAddresses: Bool
  let timeouts: Timeouts
}

/// Receives the response at the end of the redirects. Returning false ends the request, with no
/// error.
protocol ResponseHandler: AnyObject {
  func receive(_ head: ResponseHead, by chain: RedirectChain) -> Bool
  func receive(_ piece: UnsafeRawBufferPointer) -> Bool
  func requestEnded(by chain: RedirectChain, with error: FetchError?)
}

/// A GET that follows redirects and keeps to its time limit. The loop retains it while it runs.
final class Request {
  enum Purpose { case document, file }

  private let context: DownloadContext
  private let purpose: Purpose
  private let headers: [String]
  private let handler: any ResponseHandler
  private var chain: RedirectChain
  private var exchange: Exchange?
  private var redirect: Result<Bool, FetchError> = .success(false)
  /// Fixed for a document. For a file, it is extended whenever bytes arrive.
  private var deadline: TimeSpan

  init(
    _ purpose: Purpose, by chain: RedirectChain, headers: [String], on context: DownloadContext,
    for handler: any ResponseHandler
  ) {
    self.purpose = purpose
    self.chain = chain
    self.headers = headers
    self.context = context
    self.handler = handler
    deadline =
      TransferLoop.now + (purpose == .file ? context.timeouts.stall : context.timeouts.document)
  }

  func start() {
    watchDeadline()
    send()
  }

  /// The handler gets no further calls.
  func stop() {
    if let exchange { context.loop.remove(exchange.handle) }
    exchange = nil
  }

  private func send() {
    redirect = .success(false)
    do {
      let exchange = try Exchange(
        with: chain.current, headers: headers,
        filter: SocketFilter(allowsPrivateAddresses: context.allowsPrivateAddresses),
        onHead: { [unowned self] in receive($0) }, onBody: { [unowned self] in receive($0) })
      try configure(exchange.handle)
      try context.loop.add(exchange.handle) { self.exchangeEnded(exchange.error(endingWith: $0)) }
      self.exchange = exchange
    } catch {
      end(with: FetchError(kind: .connection, reason: error.reason))
    }
  }

  private func configure(_ handle: EasyHandle) throws(Failure) {
    try handle.set(CURLOPT_CONNECTTIMEOUT_MS, to: context.timeouts.connecting)
    switch purpose {
    case .document:
      // Empty means every coding that libcurl can undo.
      try handle.set(CURLOPT_ACCEPT_ENCODING, text: "")
    case .file:
      // A retry must not land on the connection that stalled.
      try handle.set(CURLOPT_FRESH_CONNECT, to: 1)
      try handle.set(CURLOPT_FORBID_REUSE, to: 1)
    }
  }

  private func receive(_ head: ResponseHead) -> Bool {
    extendDeadline()
    redirect = Result { () throws(FetchError) in try chain.follow(head) }
    return redirect == .success(false) && handler.receive(head, by: chain)
  }

  private func receive(_ piece: UnsafeRawBufferPointer) -> Bool {
    defer { extendDeadline() }
    return handler.receive(piece)
  }

  private func exchangeEnded(_ error: FetchError?) {
    switch redirect {
    case .success(true): send()
    case .success(false): end(with: error)
    case .failure(let refusal): end(with: refusal)
    }
  }

  private func end(with error: FetchError?) {
    stop()
    handler.requestEnded(by: chain, with: error)
  }

  private func extendDeadline() {
    if purpose == .file { deadline = TransferLoop.now + context.timeouts.stall }
  }

  private func watchDeadline() {
    context.loop.after(deadline - TransferLoop.now) { [weak self] in
      guard let self, exchange != nil else { return }
      guard TransferLoop.now >= deadline else { return watchDeadline() }
      end(with: .timeout(host: chain.current.host))
    }
  }
}
