import Core
import Media

extension Row {
  /// Reads two columns: the value and the timescale.
  mutating func mediaTime() -> MediaTime {
    MediaTime(value: Int64(integer()), timescale: Int32(clamping: integer()))
  }

  /// Reads two columns as a position in a track, which is never negative or indefinite.
  mutating func position() -> MediaTime {
    let time = mediaTime()
    return time.isIndefinite ? .zero : max(time, .zero)
  }

  /// Reads a past date as an instant. `origin` is the date at which this run's server time was
  /// zero.
  mutating func instant(origin: Int) -> ServerInstant {
    .origin + .seconds(min(integer() &- origin, 0))
  }

  mutating func lines() -> [String] {
    blob().split(separator: 10).map { String(decoding: $0, as: UTF8.self) }
  }

  /// Reads two columns, as written by `picturedText` and `text`.
  mutating func chapters() -> [Chapter] {
    let pictured = Set(lines())
    return lines().enumerated().map { index, line in
      let (start, title) = line.firstWordAndRest
      return Chapter(
        title: title, start: MediaTime(value: Int64(start) ?? 0, timescale: 1000),
        hasPicture: pictured.contains(String(index)))
    }
  }

  /// Reads the last four columns: the peak, the loudness, and the index's step and offsets.
  mutating func analysis(duration: MediaTime) -> Analysis? {
    guard let peak = optional({ $0.real() }) else { return nil }
    let loudness = optional { $0.real() }
    let step = integer()
    let offsets = blob().withUnsafeBytes { raw in
      (0..<raw.count / 8).map {
        Int(Int64(littleEndian: raw.loadUnaligned(fromByteOffset: 8 * $0, as: Int64.self)))
      }
    }
    return Analysis(
      duration: duration, loudness: loudness, peak: peak,
      index: SeekIndex(step: step, offsets: offsets))
  }

  /// Reads three columns: the entry's id, track and author.
  mutating func queueEntry() -> QueueEntry {
    QueueEntry(
      id: EntryID(UInt32(clamping: integer())), track: TrackID(text()), addedBy: Author(text()))
  }

  mutating func senders() -> [Sender] {
    text().split(separator: " ").compactMap { Author(String($0))?.sender }
  }
}

extension Author: SQLBindable {
  fileprivate init?(_ text: String) {
    if text == "library" {
      self = .library
    } else if let sender = Int(text).map({ Sender.member(MemberID($0)) })
      ?? Role(rawValue: text).map(Sender.key)
    {
      self = .sender(sender)
    } else {
      return nil
    }
  }

  var sql: SQLValue { .text(sender?.text ?? "library") }
}

extension Sender {
  var text: String {
    switch self {
    case .member(let id): String(id.number)
    case .key(let role): role.rawValue
    }
  }
}

extension [Chapter] {
  var text: String {
    map { "\($0.start.ticks(perSecond: 1000) ?? 0) \($0.title)" }.joined(separator: "\n")
  }
  var picturedText: String {
    indices.filter { self[$0].hasPicture }.map(String.init).joined(separator: "\n")
  }
}

extension SeekIndex {
  var blob: [UInt8] { offsets.map { Int64($0).littleEndian }.withUnsafeBytes { [UInt8]($0) } }
}

extension String {
  /// Splits at the first space. It works on bytes, as the rest may begin with a combining mark that
  /// would join the space.
  var firstWordAndRest: (String, String) {
    let word = utf8.prefix { $0 != 32 }
    return (
      String(decoding: word, as: UTF8.self),
      String(decoding: utf8.dropFirst(word.count + 1), as: UTF8.self)
    )
  }
}
