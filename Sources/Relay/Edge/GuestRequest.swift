import Core
import Transport

/// A guest's HTTP request on a relay. The server answers it, and the relay plays any MP3 stream that follows.
@MainActor
final class GuestRequest: Guest, BodySink {
  private let exchange: Exchange
  private let tunnel: Tunnel
  private let body: ForwardedBody
  private var hasHungUp = false
  private var responseStart: [UInt8] = []
  private var stream: (any EndlessBody)?

  init(_ exchange: Exchange, tunnel: Tunnel) {
    self.exchange = exchange
    self.tunnel = tunnel
    body = ForwardedBody(in: tunnel, setReading: exchange.setReading)
  }

  var isListener: Bool { stream != nil }

  func bodyArrived(_ bytes: UnsafeRawBufferPointer) { body.send(Blob(bytes)) }

  func bodyEnded() {
    body.end()
    tunnel.send(.bodyEnded)
  }

  func bodyWasCut() { tunnel.close() }

  func receive(_ event: ServerEvent) {
    switch event {
    case .credit(let count):
      body.addCredit(count)
    case .data(let bytes):
      responseStart += bytes
    case .respond(var response):
      response.body = responseStart + response.body
      finish(with: response)
    case .play(let room, let head, let withTitles):
      play(tunnel.uplink.copy(of: room), head: head, withTitles: withTitles)
    case .close:
      dismiss(nil)
    case .greeted, .measureRoundTrip, .attach, .listen, .detach: break
    }
  }

  func tick() {
    guard stream?.isOpen ?? exchange.isOpen else { return tunnel.close() }
    guard stream == nil, !hasHungUp, !exchange.isAwaited else { return }
    hasHungUp = true
    tunnel.send(.hungUp)
  }

  func dismiss(_ refusal: Refusal?) {
    stream?.close()
    let fallback = Refusal(unreachable: "The link to the server closed before it had answered.")
    finish(with: HTTPResponse(refusal ?? fallback))
  }

  private func play(_ room: RoomCopy, head: HTTPResponse, withTitles: Bool) {
    do { try room.checkSpaceForReader() } catch { return finish(with: HTTPResponse(error)) }
    stream = exchange.respondEndlessly(head)
    if let stream { room.addReader(stream, withTitles: withTitles) } else { tunnel.close() }
  }

  private func finish(with response: HTTPResponse) {
    tunnel.close()
    exchange.respond(response)
  }
}
