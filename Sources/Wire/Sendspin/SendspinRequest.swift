package import Core

/// A message from a Sendspin device, after its first.
package enum SendspinRequest: Equatable, Sendable {
  /// The device's half of a Noise handshake, in base64url.
  case handshake(String)
  case hello(SendspinHello)
  /// In microseconds, on the device's clock.
  case time(sent: Double)
  case state(SendspinState)
  case command(SendspinCommand)
  case leave
  case goodbye(reason: String)
  /// The key that the device and the server are to share from now on, in base64url.
  case pairingKey(String)
  case pairingAborted(reason: String)
  /// The specification has a server ignore what it does not know.
  case ignored

  package init(parsing bytes: [UInt8], limits: Limits) throws(Refusal) {
    let (type, payload) = try Fields(parsing: bytes, limits: limits).sendspinEnvelope()
    func text(_ name: String) throws(Refusal) -> String {
      try payload.required(name, payload.string)
    }
    switch type {
    case "noise/handshake": self = .handshake(try text("data"))
    case "client/hello": self = .hello(try SendspinHello(payload))
    case "client/time":
      self = .time(sent: try payload.required("client_transmitted", payload.number))
    case "client/state": self = .state(try SendspinState(payload))
    case "client/command":
      let command = try payload.nested("controller").flatMap(SendspinCommand.init)
      self = command.map(Self.command) ?? .ignored
    case "client/leave": self = .leave
    case "client/goodbye": self = .goodbye(reason: try text("reason"))
    case "client/pair-finalize": self = .pairingKey(try text("long_term_psk"))
    case "pair/abort": self = .pairingAborted(reason: try text("reason"))
    default: self = .ignored
    }
  }
}

/// A device's first message, which is not encrypted.
package struct SendspinInit: Equatable, Sendable {
  /// The reason that a `server/error` gives.
  package enum Problem: String, Error {
    case unsupportedVersion = "unsupported_version"
    case unsupportedSuite = "unsupported_suite"
    case malformed
  }

  /// The device's public key, in base64url.
  package let clientID: String
  package let suite: String

  /// The specification gives the order of the checks.
  package init(parsing bytes: [UInt8], suites: [String], limits: Limits) throws(Problem) {
    guard let (type, payload) = try? Fields(parsing: bytes, limits: limits).sendspinEnvelope(),
      type == "client/init", let version = try? payload.count("version")
    else { throw .malformed }
    guard version == 1 else { throw .unsupportedVersion }
    guard let suite = try? payload.string("suite") else { throw .malformed }
    guard suites.contains(suite) else { throw .unsupportedSuite }
    guard let clientID = try? payload.string("client_id") else { throw .malformed }
    self.clientID = clientID
    self.suite = suite
  }
}

/// The parts that a device can play, as the wire names them.
package enum SendspinRole: String, CaseIterable, Sendable {
  case player = "player@v1"
  case controller = "controller@v1"
  case metadata = "metadata@v1"
  case artwork = "artwork@v1"
}

/// What a device says of itself, once.
package struct SendspinHello: Equatable, Sendable {
  package let name: String
  package let roles: [SendspinRole]
  /// The device's formats that the server can make, its favourite first.
  package let formats: [SpeakerFormat]
  /// The bytes of unplayed audio that it can hold.
  package let bufferBytes: Int
  package let allowsUnpaired: Bool

  init(_ fields: Fields) throws(Refusal) {
    let given = try fields.string("name")?.plainLine(limit: String.maxNameLength) ?? ""
    name = given.isEmpty ? "Speaker" : given
    let offered = try fields.required("supported_roles", fields.strings)
    roles = SendspinRole.allCases.filter { offered.contains($0.rawValue) }
    let player = try fields.nested("player@v1_support")
    formats =
      try player?.objects("supported_formats")?.map(SpeakerFormat.init).compactMap(\.self) ?? []
    bufferBytes = try player?.whole("buffer_capacity", in: 0...1 << 52) ?? 0
    allowsUnpaired = try fields.nested("unpaired_access")?.bool("enabled") ?? false
  }
}

/// What a device reports whenever it changes. A part that is nil has not changed.
package struct SendspinState: Equatable, Sendable {
  /// The state of the player role.
  package struct Player: Equatable, Sendable {
    package let volume: Int?
    package let isMuted: Bool?
    /// A delay after the device's output, for which it plays early by itself.
    package let outputDelay: TimeSpan
    /// How long before a stream's first audio it wants to be told.
    package let startLead: TimeSpan
    package let minBuffer: TimeSpan
    package let takesVolume: Bool
    package let takesMute: Bool
    package let format: SpeakerFormat?
  }

  /// One of the pictures that a display shows.
  package struct Channel: Equatable, Sendable {
    /// "album", "artist" or "none".
    package let source: String
    /// Nil for no source, and for a picture that the server cannot make.
    package let canvas: Canvas?
  }

  package let isAvailable: Bool
  package let player: Player?
  package let channels: [Channel]?

  init(_ fields: Fields) throws(Refusal) {
    isAvailable = try fields.required("available", fields.bool)
    player = try fields.nested("player").map(Self.player)
    channels = try fields.nested("artwork")?.objects("channels")?.prefix(4).map(Self.channel)
  }

  private static func player(_ fields: Fields) throws(Refusal) -> Player {
    func span(_ name: String, upTo limit: Int) throws(Refusal) -> TimeSpan {
      .milliseconds(min(Int(try fields.count(name) ?? 0), limit))
    }
    let commands = try fields.strings("supported_commands") ?? []
    return Player(
      volume: try fields.whole("volume", in: 0...100), isMuted: try fields.bool("muted"),
      outputDelay: try span("output_delay_ms", upTo: 5000),
      startLead: try span("required_lead_time_ms", upTo: 1000),
      minBuffer: try span("min_buffer_ms", upTo: 5000),
      takesVolume: commands.contains("volume"), takesMute: commands.contains("mute"),
      format: try fields.nested("format").flatMap(SpeakerFormat.init))
  }

  private static func channel(_ fields: Fields) throws(Refusal) -> Channel {
    let source = try fields.required("source", fields.string)
    guard ["album", "artist"].contains(source), let format = try fields.string("format"),
      ["jpeg", "png"].contains(format), let width = try? fields.whole("width", in: Canvas.sides),
      let height = try? fields.whole("height", in: Canvas.sides)
    else { return Channel(source: "none", canvas: nil) }
    let canvas = Canvas(width: width, height: height, isPNG: format == "png")
    return Channel(source: source, canvas: canvas)
  }
}

/// A press of one of a device's buttons.
package enum SendspinCommand: Equatable, Sendable {
  case play, pause, stop, next, previous, shuffle
  /// The device asks to take part again.
  case rejoin
  case volume(Double)
  case mute(Bool)
  case setRepeat(RepeatMode)
  case seek(to: TimeSpan)
  case seekBy(TimeSpan)

  private static let plain: [String: SendspinCommand] = [
    "play": .play, "pause": .pause, "stop": .stop, "next": .next, "previous": .previous,
    "shuffle": .shuffle, "switch": .rejoin, "repeat_off": .setRepeat(.off),
    "repeat_one": .setRepeat(.one), "repeat_all": .setRepeat(.all),
  ]
  private static let maxMilliseconds = 10_000_000_000

  static func names(canSeek: Bool) -> [String] {
    plain.keys.sorted() + ["volume", "mute", "seek_relative"] + (canSeek ? ["seek"] : [])
  }

  /// Nil for a command that the server does not offer.
  init?(_ fields: Fields) throws(Refusal) {
    func number(_ name: String, in range: ClosedRange<Int>) throws(Refusal) -> Int {
      try fields.required(name) { name throws(Refusal) in try fields.whole(name, in: range) }
    }
    let limit = Self.maxMilliseconds
    switch try fields.required("command", fields.string) {
    case "volume": self = .volume(Double(try number("volume", in: 0...100)) / 100)
    case "mute": self = .mute(try fields.required("mute", fields.bool))
    case "seek": self = .seek(to: .milliseconds(try number("position_ms", in: 0...limit)))
    case "seek_relative": self = .seekBy(.milliseconds(try number("offset_ms", in: -limit...limit)))
    case let name:
      guard let command = Self.plain[name] else { return nil }
      self = command
    }
  }
}

extension SpeakerFormat {
  /// Nil for a format that the server cannot make.
  fileprivate init?(_ fields: Fields) throws(Refusal) {
    let numbers = try ["sample_rate", "channels", "bit_depth"].map(fields.count).map {
      Int($0 ?? 0)
    }
    guard let codec = try fields.string("codec").flatMap(Codec.init) else { return nil }
    self.init(codec, sampleRate: numbers[0], channels: numbers[1], bits: numbers[2])
  }
}

extension Fields {
  fileprivate func sendspinEnvelope() throws(Refusal) -> (type: String, payload: Fields) {
    (try required("type", string), try required("payload", nested))
  }

  fileprivate func objects(_ name: String) throws(Refusal) -> [Fields]? {
    try read(name, expecting: "a list of objects") { value in
      guard case .array(let elements) = value else { return nil }
      return try? elements.map(Fields.init)
    }
  }
}
