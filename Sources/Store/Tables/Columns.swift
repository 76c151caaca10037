import Core
import Library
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

  /// Reads four columns: the credits, the album's sort name and release, and the compilation flag.
  mutating func filing() -> Filing {
    var filing = Filing()
    filing.credits = lines().map { line in
      let parts =
        line.utf8.split(separator: 9, omittingEmptySubsequences: false)
        .map { $0.isEmpty ? nil : String(decoding: $0, as: UTF8.self) } + [nil, nil]
      return Filing.Credit(name: parts[0] ?? "", sortName: parts[1], id: parts[2])
    }
    filing.albumSort = optional { $0.text() }
    filing.releaseID = optional { $0.text() }
    filing.isCompilation = flag()
    return filing
  }

  /// Reads three columns: the whole file's id, and the start and the end as `fineTicks`.
  mutating func section() -> LibraryFile.Section? {
    let whole = optional { TrackID($0.text()) }
    let start = optional {
      MediaTime(value: Int64($0.integer()), timescale: MediaTime.fineTimescale)
    }
    let end = optional { MediaTime(value: Int64($0.integer()), timescale: MediaTime.fineTimescale) }
    let range = TimeRange(start: start ?? .zero, end: end ?? .indefinite)
    return whole.map { LibraryFile.Section(whole: $0, range: range) }
  }

  /// Reads three columns: the entry's id, track and author.
  mutating func queueEntry() -> QueueEntry {
    QueueEntry(
      id: EntryID(UInt32(clamping: integer())), track: TrackID(text()), addedBy: Author(text()))
  }

  mutating func words() -> [String] { text().split(separator: " ").map(String.init) }

  mutating func senders() -> [Sender] { words().compactMap { Author($0)?.sender } }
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

extension [Filing.Credit] {
  var text: String {
    map { "\($0.name)\t\($0.sortName ?? "")\t\($0.id ?? "")" }.joined(separator: "\n")
  }
}

extension MediaTime {
  var fineTicks: Int? { ticks(perSecond: Int64(Self.fineTimescale)).map(Int.init) }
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
