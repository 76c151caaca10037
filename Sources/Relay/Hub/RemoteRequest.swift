import Core
import Outputs
import Transport

/// An HTTP request that came to a relay. It goes through the same router as one of the server's own.
@MainActor
final class RemoteRequest: RemoteGuest, Responder, RelayedReader {
  private static let partBytes = 64 * 1024

  private enum Phase {
    case collecting(Exchange)
    case streaming(Exchange, any BodySink)
    case awaitingAnswer(Exchange)
    case responding(HTTPResponse, unsent: Blob)
    case playing(head: HTTPResponse)
    case ended
  }

  private(set) var hasPeerClosed = false
  private let tunnel: Int
  private let peer: RelayPeer
  private var phase = Phase.ended
  private var bodyBytesLeft: Int
  private var credit = BodyCredit()

  init(_ request: HTTPRequest, bodyLength: Int?, tunnel: Int, peer: RelayPeer) {
    self.tunnel = tunnel
    self.peer = peer
    bodyBytesLeft = bodyLength ?? 0
    let exchange = Exchange(request: request, connection: self)
    let router = peer.hub.services.router
    phase = .awaitingAnswer(exchange)
    switch bodyLength.map({ router.plan(for: exchange, bodyLength: $0) }) {
    case nil: router.answer(exchange)
    case .refuse(let response): exchange.respond(response)
    case .collect: phase = .collecting(exchange)
    case .stream(let sink): if exchange.isOpen { phase = .streaming(exchange, sink) }
    }
  }

  func receive(_ event: GuestEvent) {
    switch (event, phase) {
    case (.data(let bytes, _), .collecting(let exchange)):
      exchange.request.body += take(bytes)
    case (.data(let bytes, _), .streaming(_, let sink)):
      take(bytes).withUnsafeBytes(sink.bodyArrived)
    case (.bodyEnded, .collecting(let exchange)):
      phase = .awaitingAnswer(exchange)
      peer.hub.services.router.answer(exchange)
    case (.bodyEnded, .streaming(let exchange, let sink)):
      phase = .awaitingAnswer(exchange)
      sink.bodyEnded()
    case (.hungUp, _): hasPeerClosed = true
    default: break
    }
  }

  func end() {
    switch exchange(&phase, with: .ended) {
    case .streaming(let exchange, let sink):
      exchange.connection = nil
      sink.bodyWasCut()
    case .collecting(let exchange), .awaitingAnswer(let exchange): exchange.connection = nil
    case .responding, .playing, .ended: break
    }
  }

  /// Returns whether more of the response is left.
  func sendNextPart() -> Bool {
    guard case .responding(var response, let unsent) = phase else { return false }
    guard unsent.count <= Self.partBytes else {
      peer.send(.data(unsent.prefix(Self.partBytes)), on: tunnel)
      phase = .responding(response, unsent: unsent.dropFirst(Self.partBytes))
      return true
    }
    response.body = Array(unsent)
    finish(with: .respond(response))
    return false
  }

  private func take(_ bytes: Blob) -> Blob {
    let body = bytes.prefix(bodyBytesLeft)
    bodyBytesLeft -= body.count
    if let grant = credit.grant(after: bytes.count) { peer.send(grant, on: tunnel) }
    return body
  }

  private func finish(with event: ServerEvent) {
    phase = .ended
    peer.send(event, on: tunnel)
    peer.endSoon(tunnel)
  }

  // MARK: Responder

  /// For HEAD the relay leaves the body out, but needs its length.
  func respond(_ response: HTTPResponse, withBody: Bool) {
    guard response.body.count > Self.partBytes else { return finish(with: .respond(response)) }
    phase = .responding(response, unsent: response.body[...])
    peer.addBulkSender(self)
  }

  func respondEndlessly(_ head: HTTPResponse) -> any EndlessBody {
    phase = .playing(head: head)
    return self
  }

  func setReading(_ isReading: Bool) {
    credit.isReading = isReading
    if let grant = credit.grant() { peer.send(grant, on: tunnel) }
  }

  // MARK: RelayedReader

  var isOpen: Bool { if case .playing = phase { true } else { false } }

  func play(_ room: RoomID, withTitles: Bool) {
    guard case .playing(let head) = phase else { return }
    peer.send(.play(room, head: head, withTitles: withTitles), on: tunnel)
  }

  func close() { finish(with: .close(.goingAway)) }

  // The relay writes the body.
  func flush() -> Bool { false }
  func write(_ bytes: [UInt8]) {}
}
