import Core

extension Intent {
  /// The limit for a position or an offset, in seconds: about 115 days. A smaller value past the
  /// track's end is clamped. A larger one is refused as a mistake.
  static let maxSeconds = 10_000_000

  init(_ fields: Fields) throws(Refusal) {
    switch try fields.required("type", fields.string) {
    case "play": self = .play
    case "pause": self = .pause
    case "seek": self = try Self.seek(fields)
    case "next": self = .skip(.forward, from: try fields.entry("from"))
    case "previous": self = .skip(.backward, from: try fields.entry("from"))
    case "jump": self = .jump(to: try fields.required("entry", fields.entry))
    case "enqueue":
      let tracks = try fields.required("tracks", fields.strings).map(TrackID.init)
      self = .enqueue(
        tracks, next: try fields.bool("next") ?? false, starts: try fields.bool("start") ?? false)
    case "playNow": self = .playNow(try Self.selection(fields))
    case "remove": self = .remove(try Self.entries(fields))
    case "move": self = .move(try Self.entries(fields), to: try Self.placement(fields))
    case "shuffle": self = .shuffle
    case "clear": self = .clear
    case "setRepeat": self = .setRepeat(try fields.required("mode", fields.choice))
    case let type: throw Refusal(.unknownType, "There is no message of type \(type.quoted).")
    }
  }

  /// One `entry`, or else several `entries`.
  private static func entries(_ fields: Fields) throws(Refusal) -> [EntryID] {
    if let several = try fields.counts("entries"), try fields.entry("entry") == nil {
      return several.map(EntryID.init)
    }
    return [try fields.required("entry", fields.entry)]
  }

  private static func selection(_ fields: Fields) throws(Refusal) -> Selection {
    switch (try fields.strings("tracks"), try fields.counts("entries")) {
    case (let tracks?, nil) where !tracks.isEmpty: return .tracks(tracks.map(TrackID.init))
    case (nil, let entries?) where !entries.isEmpty: return .entries(entries.map(EntryID.init))
    default:
      throw Refusal(.invalidField, "Either \"tracks\" or \"entries\" must list what to play.")
    }
  }

  private static func placement(_ fields: Fields) throws(Refusal) -> Placement {
    switch (try fields.entry("after"), try fields.entry("before"), try fields.bool("next") ?? false)
    {
    case (let anchor?, nil, false): return .after(anchor)
    case (nil, let anchor?, false): return .before(anchor)
    case (nil, nil, true): return .next
    default: throw Refusal(.invalidField, "A move needs one of \"after\", \"before\" and \"next\".")
    }
  }

  private static func seek(_ fields: Fields) throws(Refusal) -> Intent {
    let position = try fields.position()
    let offset = try fields.seconds(
      "by", in: -maxSeconds...maxSeconds, as: MediaTime.init(seconds:))
    switch (position, offset) {
    case (let position?, nil): return .seek(to: position)
    case (nil, let offset?): return .seekBy(offset)
    default: throw Refusal(.invalidField, "A seek needs either \"position\" or \"by\".")
    }
  }
}
