import CWebSockets
import Core
import Runtime

/// A connection's life before any upgrade: one request after another. Its methods return whether
/// the connection should stay open.
@MainActor
final class HTTPConnection: Responder {
  private enum Phase {
    case awaitingRequest
    case collecting(Exchange)
    case streaming(Exchange, any BodySink)
    case awaitingAnswer(Exchange)
    /// Answered, but libwebsockets has not been told yet.
    case completing
    /// Answered early. Closing on unread input would reset the connection and lose the answer.
    case discardingBody
    case sendingEndlessly(EndlessResponse)
  }

  /// A large body earns more time with each so many bytes, so a trickle cannot hold its place.
  private static let bytesPerExtension = 16_384
  /// The time allowed for the server's own part: a disk that is behind, or an answer that needs another thread.
  private static let maxWait = TimeSpan.seconds(WebContext.maxWaitSeconds)

  /// For a body that was pipelined, libwebsockets loops until it has used up its input. A request
  /// that is completed inside that loop makes it endless, so these are completed on a later turn.
  private static var completing: [HTTPConnection] = []
  private static let completer = LoopTimer {
    let connections = exchange(&completing, with: [])
    for connection in connections {
      guard case .completing = connection.phase else { continue }
      let isOpen = connection.complete()
      if !isOpen { connection.link.drop() }
    }
  }

  private let link: Link
  private let limits: Limits
  private let admission: Admission
  private(set) var ticket: Admission.Ticket
  private var commonHeaders: [(name: String, value: String)] = []
  private unowned let delegate: any WebServerDelegate
  private var phase = Phase.awaitingRequest
  private var isReading = true
  /// The request's method, until the first of its body has come.
  private var awaitedBodyOf: String?
  /// How much of the body has yet to come. It is negative if more has come than was announced.
  private var bodyBytesLeft = 0
  /// Nil while the body is one that gets no extensions.
  private var bytesSinceExtension: Int?
  /// Set while libwebsockets is calling, when closing must be left to it.
  private var staysOpen: Bool?
  /// By then the client must have sent its next request whole, and read the last response.
  private var deadline: ServerInstant

  init(
    link: Link, ticket: Admission.Ticket, from admission: Admission, limits: Limits,
    delegate: any WebServerDelegate
  ) {
    self.link = link
    self.ticket = ticket
    self.admission = admission
    self.limits = limits
    self.delegate = delegate
    // A connection beyond a limit is only there to be told so. It must not hold that place for long.
    deadline =
      EventLoop.now + .seconds(min(limits.handshakeSeconds, ticket.problem == nil ? .max : 2))
  }

  func shouldClose(now: ServerInstant) -> Bool {
    if case .sendingEndlessly(let response) = phase { return !response.isOpen }
    return now > deadline
  }

  func headersArrived() -> Bool {
    guard case .awaitingRequest = phase else { return false }
    let request = readRequest()
    commonHeaders = delegate.commonHeaders(for: request)
    let declared = request.headers[.contentLength]
    let length = declared.flatMap { UInt($0.prefix { $0 != " " }) }.map(Int.init(clamping:))
    if let problem = ticket.problem {
      _ = send(delegate.response(to: problem), closing: true)
      return false
    }
    guard link.hasWholeRequestLine else {
      return answerEarly(delegate.response(to: .brokenAddress))
    }
    if request.headers[.transferEncoding] != nil || (declared != nil && length == nil) {
      return answerEarly(delegate.response(to: .lengthRequired))
    }
    let exchange = Exchange(request: request, connection: self)
    bytesSinceExtension = nil
    // libwebsockets reports the end of an empty body for POST alone, and only if it was announced.
    guard let length, length > 0 || request.method == "POST" else { return answer(exchange) }
    switch delegate.plan(for: exchange, bodyLength: length) {
    case .refuse(let response): return answerEarly(response)
    case .collect: phase = .collecting(exchange)
    case .stream(let sink): phase = .streaming(exchange, sink)
    }
    awaitedBodyOf = request.method
    bodyBytesLeft = length
    if length > limits.messageBytes { bytesSinceExtension = 0 }
    guard request.headers[.expect]?.lowercased() == "100-continue" else { return true }
    return link.write {
      $0 += "HTTP/1.1 100 Continue\r\n\r\n".utf8
      return LWS_WRITE_HTTP
    }
  }

  func bodyArrived(_ bytes: UnsafeRawBufferPointer) -> Bool {
    if let method = awaitedBodyOf, Self.isRequestLine(bytes, method: method) { return false }
    awaitedBodyOf = nil
    if let count = bytesSinceExtension.map({ $0 + bytes.count }) {
      bytesSinceExtension = count % Self.bytesPerExtension
      if count >= Self.bytesPerExtension, isReading { renewDeadline() }
    }
    let body = UnsafeRawBufferPointer(rebasing: bytes.prefix(max(bodyBytesLeft, 0)))
    bodyBytesLeft -= bytes.count
    switch phase {
    case .collecting(let exchange): exchange.request.body += body
    case .streaming(_, let sink):
      let isOpen = insideCallback { sink.bodyArrived(body) }
      guard isOpen, case .streaming = phase else { return isOpen }
    default: return true
    }
    // libwebsockets 4.3 passes on whatever follows a body as part of it, and then never reports its end.
    return bodyBytesLeft < 0 ? bodyEnded() : true
  }

  func bodyEnded() -> Bool {
    switch phase {
    case .collecting(let exchange): answer(exchange)
    case .streaming(let exchange, let sink): answer(exchange, by: sink.bodyEnded)
    default: false
    }
  }

  func closed() {
    let last = phase
    phase = .discardingBody
    switch last {
    case .streaming(let exchange, let sink):
      exchange.connection = nil
      sink.bodyWasCut()
    case .collecting(let exchange), .awaitingAnswer(let exchange): exchange.connection = nil
    case .sendingEndlessly(let response): response.connectionClosed()
    case .awaitingRequest, .completing, .discardingBody: break
    }
  }

  func refuseMethod() -> Bool {
    _ = send(HTTPResponse(status: 501, headers: [], body: []), closing: true)
    return false
  }

  /// Nil if the upgrade was refused, and the refusal sent.
  func upgradeRequested() -> ((any MessageSocket) -> any WebSocketDelegate)? {
    guard case .awaitingRequest = phase else { return nil }
    let request = readRequest()
    switch delegate.decision(onUpgrade: request, despite: ticket.problem) {
    case .accept(let makeDelegate):
      return makeDelegate
    case .refuse(let response):
      _ = send(response, closing: true)
      return nil
    }
  }

  func respond(_ response: HTTPResponse, withBody: Bool) {
    var isOpen: Bool
    if case .awaitingAnswer(let exchange) = phase, !exchange.request.awaitsUnannouncedBody,
      bodyBytesLeft >= 0
    {
      phase = .completing
      isOpen = send(response, withBody: withBody, closing: false)
      if staysOpen != nil, exchange.request.headers[.contentLength] != nil {
        setReading(false)
        if Self.completing.isEmpty { Self.completer.fire(after: .zero) }
        Self.completing.append(self)
      } else {
        isOpen = isOpen && complete()
      }
    } else {
      isOpen = answerEarly(response)
      setReading(true)
    }
    if staysOpen != nil { staysOpen = isOpen } else if !isOpen { link.drop() }
  }

  func respondEndlessly(_ head: HTTPResponse) -> any EndlessBody {
    let response = EndlessResponse(link: link)
    phase = .sendingEndlessly(response)
    setReading(false)
    // This frees the request's headers, and stops the library's own time-outs.
    lws_http_mark_sse(link.handle)
    var head = head
    head.headers += commonHeaders
    var bytes: [UInt8] = []
    head.write(to: &bytes, withBody: false, closing: true)
    // If the end of an earlier response is still in the library's buffer, this would overtake it.
    if link.isBackedUp { response.close() } else { response.write(bytes) }
    return response
  }

  var hasPeerClosed: Bool { link.hasPeerClosed }

  func setReading(_ isReading: Bool) {
    guard isReading != self.isReading else { return }
    self.isReading = isReading
    lws_rx_flow_control(link.handle, isReading ? 1 : 0)
    if isReading { renewDeadline() } else { deadline = EventLoop.now + Self.maxWait }
  }

  private func readRequest() -> HTTPRequest {
    var request = link.readRequest(from: ticket.peer)
    admission.identify(&request, on: &ticket)
    return request
  }

  private func complete() -> Bool {
    phase = .awaitingRequest
    let isOpen = lws_http_transaction_completed(link.handle) == 0
    setReading(true)
    renewDeadline()
    return isOpen
  }

  /// libwebsockets 4.1 gives a pipelined request its own head as its body.
  private static func isRequestLine(_ bytes: UnsafeRawBufferPointer, method: String) -> Bool {
    let start = bytes.drop { $0 <= 32 }.prefix(method.utf8.count + 1)
    return !start.isEmpty && (method + " ").utf8.starts(with: start) { $0 | 32 == $1 | 32 }
  }

  private func answer(_ exchange: Exchange, by work: (() -> Void)? = nil) -> Bool {
    phase = .awaitingAnswer(exchange)
    return insideCallback {
      if let work { work() } else { delegate.answer(exchange) }
      // A request that is pipelined behind this one must wait for its answer.
      if exchange.isOpen { setReading(false) }
    }
  }

  private func insideCallback(_ work: () -> Void) -> Bool {
    staysOpen = true
    work()
    return staysOpen.take() ?? true
  }

  private func renewDeadline() { deadline = EventLoop.now + .seconds(limits.handshakeSeconds) }

  private func answerEarly(_ response: HTTPResponse) -> Bool {
    phase = .discardingBody
    return send(response, closing: true)
  }

  private func send(_ response: HTTPResponse, withBody: Bool = true, closing: Bool) -> Bool {
    var response = response
    response.headers += commonHeaders
    return link.write {
      response.write(to: &$0, withBody: withBody, closing: closing)
      return LWS_WRITE_HTTP_FINAL
    }
  }
}

extension HTTPRequest {
  /// libwebsockets waits for a body after these methods even when none was announced.
  fileprivate var awaitsUnannouncedBody: Bool {
    headers[.contentLength] == nil && ["POST", "PUT", "PATCH"].contains(method)
  }
}
