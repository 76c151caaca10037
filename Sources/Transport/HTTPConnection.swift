import CWebSockets
import Core

/// A connection's life before any upgrade: one request after another. Its methods return whether
/// the connection should stay open.
@MainActor
final class HTTPConnection {
  private enum Phase {
    case awaitingRequest
    case readingBody(HTTPRequest)
    /// Answered early. Closing on unread input would reset the connection and lose the answer.
    case discardingBody
  }

  private let link: Link
  private let limits: Limits
  private let isOverLimit: Bool
  private unowned let delegate: any WebServerDelegate
  private var phase = Phase.awaitingRequest
  /// For sending the next request whole, and for reading the last response.
  private(set) var deadline: ServerInstant

  init(link: Link, limits: Limits, isOverLimit: Bool, delegate: any WebServerDelegate) {
    self.link = link
    self.limits = limits
    self.isOverLimit = isOverLimit
    self.delegate = delegate
    deadline = EventLoop.now + .seconds(limits.handshakeSeconds)
  }

  func headersArrived() -> Bool {
    let request = link.readRequest()
    let declared = request.headers[.contentLength]
    let length = declared.flatMap { UInt($0.prefix { $0 != " " }) }
    if isOverLimit {
      _ = send(delegate.response(to: .tooManyConnections), closing: true)
      return false
    }
    if request.headers[.transferEncoding] != nil || (declared != nil && length == nil) {
      return answerEarly(delegate.response(to: .lengthRequired))
    }
    guard let length else {
      // libwebsockets waits for a body after these methods even when none was announced.
      let awaitsBody = ["POST", "PUT", "PATCH"].contains(request.method)
      return awaitsBody ? answerEarly(delegate.response(to: request)) : answer(request)
    }
    guard length <= limits.messageBytes else {
      return answerEarly(delegate.response(to: .bodyTooLarge))
    }
    // It reports the end of an empty body for POST alone.
    if length == 0, request.method != "POST" { return answer(request) }
    phase = .readingBody(request)
    guard request.headers[.expect]?.lowercased() == "100-continue" else { return true }
    return link.write {
      $0 += "HTTP/1.1 100 Continue\r\n\r\n".utf8
      return LWS_WRITE_HTTP
    }
  }

  func bodyArrived(_ bytes: UnsafeRawBufferPointer) -> Bool {
    guard case .readingBody(var request) = phase else { return true }
    request.body += bytes
    phase = .readingBody(request)
    return request.body.count <= limits.messageBytes
  }

  func bodyEnded() -> Bool {
    guard case .readingBody(let request) = phase else { return false }
    return answer(request)
  }

  /// Nil if the upgrade was refused, and the refusal sent.
  func upgradeRequested() -> ((WebSocket) -> any WebSocketDelegate)? {
    let decision =
      isOverLimit
      ? .refuse(delegate.response(to: .tooManyConnections))
      : delegate.decision(onUpgrade: link.readRequest())
    switch decision {
    case .accept(let makeDelegate):
      return makeDelegate
    case .refuse(let response):
      _ = send(response, closing: true)
      return nil
    }
  }

  private func answer(_ request: HTTPRequest) -> Bool {
    phase = .awaitingRequest
    deadline = EventLoop.now + .seconds(limits.handshakeSeconds)
    return send(delegate.response(to: request), withBody: request.method != "HEAD", closing: false)
      && lws_http_transaction_completed(link.handle) == 0
  }

  private func answerEarly(_ response: HTTPResponse) -> Bool {
    phase = .discardingBody
    return send(response, closing: true)
  }

  private func send(_ response: HTTPResponse, withBody: Bool = true, closing: Bool) -> Bool {
    link.write {
      response.write(to: &$0, withBody: withBody, closing: closing)
      return LWS_WRITE_HTTP_FINAL
    }
  }
}
