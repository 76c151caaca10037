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

/// A GET that follows redirects, decompresses the body and keeps to its time limit. The loop retains
/// it while it runs.
final class Request {
  enum Purpose { case document, file, stream }

  private let context: DownloadContext
  private let purpose: Purpose
  private let headers: [String]
  private let handler: any ResponseHandler
  private var chain: RedirectChain
  private var exchange: Exchange?
  /// Whether another exchange must follow this one.
  private var goesOn: Result<Bool, FetchError> = .success(false)
  private var gunzip: Gunzip?
  /// libcurl refuses a response that names any coding which it does not know. So it decompresses
  /// only after a host has sent something other than the gzip that was asked for.
  private var usesCurlCodings = false
  private var isBodyWanted = false
  private var isPaused = false
  /// Fixed for a document. Otherwise it is extended whenever bytes arrive.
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
      TransferLoop.now + (purpose == .document ? context.timeouts.document : context.timeouts.stall)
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

  /// While it is paused, the request takes no bytes and cannot time out.
  func setPaused(_ pauses: Bool) {
    guard pauses != isPaused, let exchange else { return }
    isPaused = pauses
    extendDeadline()
    curl_easy_pause(exchange.handle.raw, pauses ? CURLPAUSE_RECV : CURLPAUSE_CONT)
  }

  private func send() {
    goesOn = .success(false)
    let accepted = "Accept-Encoding: " + (purpose == .document ? "gzip" : "identity")
    do {
      let exchange = try Exchange(
        with: chain.current, headers: headers + [accepted],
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
    try handle.useCookies(chain.cookies)
    // Empty means every coding that libcurl can undo.
    if usesCurlCodings { try handle.set(CURLOPT_ACCEPT_ENCODING, text: "") }
    if purpose == .stream { try handle.acceptShoutcast() }
    if purpose != .document {
      // A retry must not land on the connection that stalled.
      try handle.set(CURLOPT_FRESH_CONNECT, to: 1)
      try handle.set(CURLOPT_FORBID_REUSE, to: 1)
    }
  }

  private func receive(_ head: ResponseHead) -> Bool {
    extendDeadline()
    goesOn = Result { () throws(FetchError) in try chain.follow(head) }
    guard goesOn == .success(false) else { return false }
    if head.isWhole, !head.codings.isEmpty, !usesCurlCodings {
      guard head.codings == ["gzip"] else {
        usesCurlCodings = true
        goesOn = .success(true)
        return false
      }
      gunzip = Gunzip()
    }
    isBodyWanted = handler.receive(head, by: chain)
    return isBodyWanted
  }

  private func receive(_ piece: UnsafeRawBufferPointer) -> Bool {
    defer { extendDeadline() }
    if gunzip?.fits(piece) == false { gunzip = nil }
    isBodyWanted = gunzip?.expand(piece, to: handler.receive) ?? handler.receive(piece)
    return isBodyWanted
  }

  private func exchangeEnded(_ error: FetchError?) {
    switch goesOn {
    case .success(true):
      chain.cookies = exchange?.handle.cookies ?? []
      send()
    case .success(false): end(with: error ?? gzipError)
    case .failure(let refusal): end(with: refusal)
    }
  }

  private var gzipError: FetchError? {
    guard let gunzip, !gunzip.isFinished else { return nil }
    let host = chain.current.host
    if gunzip.isDamaged {
      return FetchError(kind: .connection, reason: "\(host) sends broken gzip")
    }
    return isBodyWanted ? .cutShort(host: host) : nil
  }

  private func end(with error: FetchError?) {
    stop()
    handler.requestEnded(by: chain, with: error)
  }

  private func extendDeadline() {
    if purpose != .document { deadline = TransferLoop.now + context.timeouts.stall }
  }

  private func watchDeadline() {
    context.loop.after(deadline - TransferLoop.now) { [weak self] in
      guard let self, exchange != nil else { return }
      if isPaused { extendDeadline() }
      guard TransferLoop.now >= deadline else { return watchDeadline() }
      end(with: .timeout(host: chain.current.host))
    }
  }
}
