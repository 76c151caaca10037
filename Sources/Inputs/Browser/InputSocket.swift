package import Core
package import Transport
import Wire

/// What a page sends sound to.
@MainActor
protocol SocketInput: AnyObject {
  func receive(message: [UInt8]) throws(Refusal)
  func connectionClosed()
}

/// A page's socket for sending sound. Its first message is `{key, name}`, and the rest are binary.
@MainActor
package final class InputSocket: WebSocketDelegate, SourceDelegate {
  package enum Kind {
    /// A stream, such as Opus in WebM from `MediaRecorder`.
    case source
    /// Samples for talk-over.
    case voice
  }

  private unowned let socket: any MessageSocket
  private let kind: Kind
  private let room: RoomID
  private let sources: DJSources
  private let limits: Limits
  private var input: (any SocketInput)?
  private var reply: JSON?

  package init(
    _ socket: any MessageSocket, for kind: Kind, to room: RoomID, sources: DJSources, limits: Limits
  ) {
    self.socket = socket
    self.kind = kind
    self.room = room
    self.sources = sources
    self.limits = limits
  }

  package var socketHasMoreToSend: Bool { reply != nil }

  package func socketReceived(_ message: [UInt8], as kind: WebSocket.Kind) {
    do throws(Refusal) {
      guard let input else { return try connect(Fields(parsing: message, limits: limits)) }
      guard kind == .binary else {
        throw Refusal(.invalidField, "Send the sound as binary messages.")
      }
      try input.receive(message: message)
    } catch {
      refuse(error)
    }
  }

  package func socketWantsMessage(in output: inout [UInt8]) -> WebSocket.Kind? {
    guard let json = reply.take() else { return nil }
    output += json.bytes
    return .text
  }

  package func socketReceivedTooMuch() { refuse(.messageTooLarge(for: limits)) }
  package func socketReceivedInvalidText() { refuse(.invalidText) }
  package func socketWasNotGreeted() { refuse(Refusal(.helloRequired, "No key came in time.")) }
  package func socketMeasured(roundTrip: TimeSpan) {}
  package func socketClosed() { input.take()?.connectionClosed() }

  func sourceHasSpace() {}
  func sourceWasEnded(_ refusal: Refusal) { refuse(refusal) }

  private func connect(_ fields: Fields) throws(Refusal) {
    let key = try fields.key()
    switch kind {
    case .source:
      input = try sources.connect(
        to: room, password: key, name: fields.displayName(), delegate: self)
    case .voice: input = try VoiceSource(in: room, key: key, sources: sources, delegate: self)
    }
    socket.markGreeted()
    reply = ["type": "ready"]
    socket.requestWrite()
  }

  private func refuse(_ refusal: Refusal) {
    input.take()?.connectionClosed()
    reply = ServerMessage.error(refusal).json
    socket.close(.policyViolation)
  }
}

extension DJSource: SocketInput {
  func receive(message: [UInt8]) throws(Refusal) {
    let hasSpace = receive(message)
    // A page records in real time, so it cannot get this far ahead.
    if !hasSpace { throw Refusal(.rateLimited, "The sound comes faster than it plays.") }
  }
}
