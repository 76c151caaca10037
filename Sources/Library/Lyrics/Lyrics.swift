import Core
package import Media
import Posix

/// A song's words, or an episode's transcript. Either every line has a time, or none has.
package struct Lyrics: Equatable, Sendable {
  package static let maxBytes = 2 << 20
  static let maxLines = 10_000
  static let maxLineLength = 1000
  /// The sum of the lines' sizes. Repeats and word times can make lyrics far larger than their file.
  static let maxSize = 1 << 20

  /// A word or a syllable. Its text ends with the space that follows it, if one does.
  package struct Word: Equatable, Sendable {
    package var start: Double
    package let text: String
  }

  /// Times are seconds.
  package struct Line: Equatable, Sendable {
    package var start: Double?
    package let text: String
    /// Empty unless the words have times of their own.
    package var words: [Word] = []

    /// About how many bytes it takes to send.
    var size: Int { text.utf8.count + words.reduce(0) { $0 + 32 + $1.text.utf8.count } }
  }

  package private(set) var lines: [Line] = []

  package init() {}

  /// Reads LRC, WebVTT, SRT or plain text. What is not text at all gives no lines.
  package init(_ text: String) {
    // Some tools end a line or a file with zeros. Audio and pictures have such bytes all through.
    let scalars = text.unicodeScalars.reversed().drop { $0.value == 0 }
    guard 50 * scalars.count(where: { $0.value < 9 }) <= scalars.count else { return }
    let rows = text.split(omittingEmptySubsequences: false, whereSeparator: \.isNewline)
    let cues = CueText.lines(in: rows)
    let read = cues.isEmpty ? LRC.lines(in: rows) : cues
    // Tools write times of zero for lyrics that nobody has timed.
    let isTimed = read.contains { $0.start ?? 0 > 0 }
    let ordered =
      isTimed ? read.sorted { $0.start ?? 0 < $1.start ?? 0 } : read.map { Line(text: $0.text) }
    // An empty line marks a pause, so one is enough, and the first line needs none.
    var size = 0
    for line in ordered where lines.count < Self.maxLines && size < Self.maxSize {
      size += line.size
      if !line.text.isEmpty || lines.last?.text.isEmpty == false { lines.append(line) }
    }
    if !isTimed, lines.last?.text.isEmpty == true { lines.removeLast() }
  }

  package init(file bytes: [UInt8]) { self.init(String(guessing: bytes)) }

  package var isTimed: Bool { lines.first?.start != nil }

  /// Timed lyrics win over untimed ones, and otherwise the first that has any lines.
  package static func best(of all: [Lyrics]) -> Lyrics {
    all.first(where: \.isTimed) ?? all.first { !$0.lines.isEmpty } ?? Lyrics()
  }

  /// The lines of one track of a file that holds several. Untimed lines cannot be shared out.
  package func part(in range: TimeRange) -> Lyrics {
    guard range != .whole else { return self }
    let from = range.start.seconds ?? 0
    var part = Lyrics()
    part.lines = lines.filter {
      $0.start.map { from <= $0 && $0 < range.end.seconds ?? .infinity } == true
    }
    .map { $0.shifted(by: -from) }
    return part
  }
}

extension Lyrics.Line {
  /// `pieces` are the texts between the times within a line. The first has the line's own start.
  init(start: Double?, pieces: [(start: Double?, text: String)]) {
    let text = pieces.map(\.text).joined().plainLine(limit: Lyrics.maxLineLength)
    self.init(start: start, text: text)
    guard let start, pieces.count > 1, text.unicodeScalars.count < Lyrics.maxLineLength else {
      return
    }
    for (index, piece) in pieces.enumerated() {
      let word = piece.text.plainLine(limit: Lyrics.maxLineLength)
      guard !word.isEmpty else { continue }
      let following = pieces[(index + 1)...].first { !$0.text.isEmpty }?.text
      let isSpaced = piece.text.last?.isWhitespace == true || following?.first?.isWhitespace == true
      let earliest = words.last?.start ?? start
      words.append(
        Lyrics.Word(start: max(piece.start ?? start, earliest), text: word + (isSpaced ? " " : "")))
    }
  }

  func shifted(by seconds: Double) -> Self {
    var line = self
    line.start = start.map { max($0 + seconds, 0) }
    for index in words.indices { line.words[index].start = max(words[index].start + seconds, 0) }
    return line
  }
}
