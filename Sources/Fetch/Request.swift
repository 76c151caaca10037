import Addresses
import CCurl
import Core
import Posix

/// What every request of one downloader shares.
struct Network: Sendable {
  let loop: TransferLoop
  let allowsPrivateAddresses: Bool
  let timeouts: Timeouts
}

/// Takes the response at the end of the redirects. Returning false ends the request, with no error.
protocol Recipient: AnyObject {
  func receive(_ head: ResponseHead, by route: Route) -> Bool
  func receive(_ piece: UnsafeRawBufferPointer) -> Bool
  func requestEnded(by route: Route, with error: FetchError?)
}

/// A GET that follows redirects and keeps to its time limit. The loop keeps it while it runs.
final class Request {
  enum Purpose { case document, file }

  private let network: Network
  private let purpose: Purpose
  private let headers: [String]
  private let recipient: any Recipient
  private var route: Route
  private var exchange: Exchange?
  private var redirect: Result<Bool, FetchError> = .success(false)
  /// A file moves it on with each sign of life.
  private var deadline: TimeSpan

  init(
    _ purpose: Purpose, by route: Route, headers: [String], on network: Network,
    for recipient: any Recipient
  ) {
    (self.purpose, self.route, self.headers) = (purpose, route, headers)
    (self.network, self.recipient) = (network, recipient)
    deadline =
      TransferLoop.now + (purpose == .file ? network.timeouts.stall : network.timeouts.document)
  }

  func start() {
    watchDeadline()
    send()
  }

  /// The recipient hears nothing more.
  func stop() {
    if let exchange { network.loop.remove(exchange.handle) }
    exchange = nil
  }

  private func send() {
    redirect = .success(false)
    do {
      let exchange = try Exchange(
        with: route.current, headers: headers,
        gate: SocketGate(allowsPrivateAddresses: network.allowsPrivateAddresses),
        onHead: { [unowned self] in receive($0) }, onBody: { [unowned self] in receive($0) })
      try configure(exchange.handle)
      try network.loop.add(exchange.handle) { self.exchangeEnded(exchange.error(endingWith: $0)) }
      self.exchange = exchange
    } catch {
      end(with: FetchError(kind: .connection, reason: error.reason))
    }
  }

  private func configure(_ handle: EasyHandle) throws(Failure) {
    try handle.set(CURLOPT_CONNECTTIMEOUT_MS, to: network.timeouts.connecting)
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
    noteSignOfLife()
    redirect = Result { () throws(FetchError) in try route.follow(head) }
    return redirect == .success(false) && recipient.receive(head, by: route)
  }

  private func receive(_ piece: UnsafeRawBufferPointer) -> Bool {
    defer { noteSignOfLife() }
    return recipient.receive(piece)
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
    recipient.requestEnded(by: route, with: error)
  }

  private func noteSignOfLife() {
    if purpose == .file { deadline = TransferLoop.now + network.timeouts.stall }
  }

  private func watchDeadline() {
    network.loop.after(deadline - TransferLoop.now) { [weak self] in
      guard let self, exchange != nil else { return }
      guard TransferLoop.now >= deadline else { return watchDeadline() }
      end(with: .timeout(host: route.current.host))
    }
  }
}
