package import Core

/// Writes the lines of MPD's answers.
package struct MPDWriter {
  package static let greeting = "OK MPD 0.23.0"

  package var bytes: [UInt8] = []
  /// The tags that the client wants with each song.
  package var tags = MPDTag.known

  package init() {}

  /// A line break in `text` would end the line, so each control character becomes a space.
  package mutating func line(_ text: String) {
    bytes += text.utf8.lazy.map { $0 < 0x20 ? 0x20 : $0 }
    bytes.append(UInt8(ascii: "\n"))
  }

  /// Writes nothing for nil.
  package mutating func field(_ name: String, _ value: (some CustomStringConvertible)?) {
    guard let value else { return }
    bytes += name.utf8
    bytes += ": ".utf8
    line(value.description)
  }

  /// In seconds, to a thousandth. Writes nothing for an unknown length.
  package mutating func field(_ name: String, time: MediaTime) {
    guard let ticks = time.ticks(perSecond: 1000).map({ max($0, 0) }) else { return }
    field(name, "\(ticks / 1000)." + String(1000 + ticks % 1000).dropFirst())
  }

  /// `modified` is a date in ISO 8601.
  package mutating func song(_ track: Track?, at uri: String, modified: String? = nil) {
    field("file", uri)
    field("Last-Modified", modified)
    guard let track else { return }
    for tag in tags {
      for value in tag.ownValues(in: track) { field(tag.name, value) }
    }
    field("Time", track.duration.ticks(perSecond: 1))
    field("duration", time: track.duration)
  }

  package mutating func binary(_ part: ArraySlice<UInt8>) {
    field("binary", part.count)
    bytes += part
    bytes.append(UInt8(ascii: "\n"))
  }

  /// `index` is the command's place in its list.
  package mutating func error(_ refusal: Refusal, of command: String, at index: Int) {
    line("ACK [\(refusal.code.ack)@\(index)] {\(command)} \(refusal.message)")
  }
}

extension Refusal.Code {
  /// The nearest of MPD's error numbers.
  fileprivate var ack: Int {
    switch self {
    case .invalidField, .tooLarge: 2
    case .unauthorized: 3
    case .forbidden, .muted, .roomLocked, .removed, .banned: 4
    case .unknownType: 5
    case .notFound, .unknownTrack, .unknownEntry, .unknownPlaylist, .noCover: 50
    case .queueFull, .tooManyPlaylists: 51
    case .storageFailed, .busy, .rateLimited: 52
    case .invalidPlaylist: 53
    case .nameInUse: 56
    default: 55
    }
  }
}
