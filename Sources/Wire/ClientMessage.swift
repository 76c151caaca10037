package import Core

package let protocolVersion: UInt32 = 1

/// Where a reconnecting listener's audio runs out.
package struct ResumePoint: Equatable, Sendable {
  /// Identifies the run of the server that `epoch` and `from` belong to.
  package let clock: String
  package let epoch: UInt32
  package let from: ServerInstant

  package init(clock: String, epoch: UInt32, from: ServerInstant) {
    self.clock = clock
    self.epoch = epoch
    self.from = from
  }

  init(_ fields: Fields) throws(Refusal) {
    clock = try fields.required("clock", fields.string)
    epoch = try fields.required("epoch", fields.count)
    let span = try fields.required("from") { name throws(Refusal) in
      try fields.seconds(name, in: 0...4_000_000_000, as: TimeSpan.init(seconds:))
    }
    from = .origin + span
  }
}

/// A client's first message on a socket: its credentials and what it wants to receive.
package struct Hello: Equatable, Sendable {
  package let key: String?
  package let token: String?
  /// The secret by which a browser that is a speaker is known.
  package let speaker: String?
  /// The client is reconnecting automatically, rather than someone opening a link.
  package let isReconnect: Bool
  package let name: String?
  /// Nil for a member who wants no audio.
  package let codec: Codec?
  package var resume: ResumePoint?
  /// Initial settings, which are used only if the server does not know the device.
  package let settings: SettingsChange?
  /// The client only watches a quiz, so nobody waits for its answer.
  package let isSpectator: Bool
  /// The client is a TV display, which is no person and does not vote.
  package let isDisplay: Bool

  init(_ fields: Fields) throws(Refusal) {
    let version = try fields.required("protocol", fields.count)
    guard version == protocolVersion else {
      throw Refusal(
        .unsupportedProtocol, "This server speaks protocol \(protocolVersion), not \(version).")
    }
    key = try fields.string("key")
    token = try fields.string("token")
    speaker = try fields.string("speaker")
    isReconnect = try fields.bool("reconnect") ?? false
    isSpectator = try fields.bool("spectator") ?? false
    isDisplay = try fields.bool("display") ?? false
    name = try fields.displayName()
    settings = try fields.nested("settings").map(SettingsChange.init)
    codec = try Codec.preferred(in: fields)
    resume = try fields.nested("resume").map(ResumePoint.init)
  }
}

/// The text messages that a client sends on a socket.
package enum ClientMessage: Equatable, Sendable {
  case hello(Hello)
  case time(sent: Double)
  /// Switches codec, or turns audio on or off.
  case listen(Codec?, resume: ResumePoint?)
  case report(roundTrip: TimeSpan, outputLatency: TimeSpan)
  case spectate(Bool, isDisplay: Bool)
  case intent(RoomIntent, id: IntentID?)

  package init(_ fields: Fields) throws(Refusal) {
    func delay(_ name: String) throws(Refusal) -> TimeSpan? {
      try fields.seconds(name, in: 0...60, as: TimeSpan.init(seconds:))
    }
    switch try fields.required("type", fields.string) {
    case "hello": self = .hello(try Hello(fields))
    case "time": self = .time(sent: try fields.required("sent", fields.number))
    case "listen":
      self = .listen(
        try Codec.preferred(in: fields), resume: try fields.nested("resume").map(ResumePoint.init))
    case "spectate":
      self = .spectate(
        try fields.required("spectator", fields.bool),
        isDisplay: try fields.bool("display") ?? false)
    case "report":
      self = .report(
        roundTrip: try fields.required("roundTrip", delay),
        outputLatency: try fields.required("outputLatency", delay))
    default: self = .intent(try RoomIntent(fields), id: try fields.intentID())
    }
  }
}

extension Codec {
  fileprivate static func preferred(in fields: Fields) throws(Refusal) -> Codec? {
    guard let names = try fields.strings("codecs"), !names.isEmpty else { return nil }
    guard let codec = names.lazy.compactMap(Codec.init(rawValue:)).first else {
      let offered = allCases.map(\.rawValue).joined(separator: ", ")
      throw Refusal(.unsupportedCodec, "None of those codecs is offered. Choose from: \(offered).")
    }
    return codec
  }
}
