package import Core

/// What a client is told of the faults that a `WebSocket` finds by itself.
extension Refusal {
  package static let invalidText = Refusal(.invalidJSON, "A text message must be UTF-8.")

  package static func messageTooLarge(for limits: Limits) -> Refusal {
    Refusal(.tooLarge, "A message may hold up to \(limits.messageBytes) bytes.")
  }

  package static func noHello(within limits: Limits) -> Refusal {
    Refusal(.helloRequired, "No hello came within \(limits.handshakeSeconds) s.")
  }
}
