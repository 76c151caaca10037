/// Reads LRC: lines such as `[01:02.50]Text`, with `<01:03.10>` before each word in its enhanced form.
/// Text without times comes out as it is.
enum LRC {
  /// The tags that describe a file. Any other bracket, such as `[Chorus]`, is part of the text.
  private static let headers: Set<Substring> = [
    "al", "ar", "au", "by", "encoding", "id", "la", "length", "lr", "offset", "re", "ti", "tool",
    "ve",
    "#",
  ]
  private static let maxTimesPerLine = 200
  private static let maxOffsetMilliseconds = 3_600_000

  static func lines(in rows: [Substring]) -> [Lyrics.Line] {
    var timed: [Lyrics.Line] = []
    var all: [Lyrics.Line] = []
    var timedRows = 0
    var offset = 0
    var size = 0
    for row in rows.prefix(2 * Lyrics.maxLines) where timed.count < 2 * Lyrics.maxLines {
      var rest = row.prefix(8 * Lyrics.maxLineLength).drop(while: \.isWhitespace)
      var starts: [Double] = []
      var hasHeader = false
      while rest.first == "[", let close = rest.firstIndex(of: "]") {
        let tag = rest[..<close].dropFirst()
        let name = tag.prefix { $0 != ":" }.lowercased()[...]
        if let time = Timecode.seconds(tag, hasHours: false) {
          starts.append(time)
        } else if headers.contains(name), tag.contains(":") {
          hasHeader = true
          let value = Int(tag.dropFirst(name.count + 1).filter { !$0.isWhitespace })
          if name == "offset", let value, value.magnitude <= maxOffsetMilliseconds {
            offset = value
          }
        } else {
          break
        }
        rest = rest[close...].dropFirst().drop(while: \.isWhitespace)
      }
      let line = Lyrics.Line(start: starts.first, pieces: pieces(of: rest))
      if !hasHeader || !line.text.isEmpty { all.append(Lyrics.Line(text: line.text)) }
      if !starts.isEmpty, !line.text.isEmpty { timedRows += 1 }
      for start in starts.prefix(maxTimesPerLine) where size < Lyrics.maxSize {
        timed.append(line.shifted(by: start - starts[0]))
        size += line.size
      }
    }
    // A file in which most lines have lost their times is of more use as plain text.
    guard 2 * timedRows >= max(all.count { !$0.text.isEmpty }, 1) else { return all }
    // A positive offset makes the lines come sooner.
    return timed.map { $0.shifted(by: -Double(offset) / 1000) }
  }

  /// Cuts a line at its words' times, which some players write in square brackets.
  private static func pieces(of text: Substring) -> [(start: Double?, text: String)] {
    var pieces: [(start: Double?, text: String)] = [(nil, "")]
    var rest = text
    while let letter = rest.popFirst() {
      let closing: Character? = letter == "<" ? ">" : letter == "[" ? "]" : nil
      if let closing, let close = rest.prefix(Timecode.maxLength + 1).firstIndex(of: closing),
        let time = Timecode.seconds(rest[..<close], hasHours: false)
      {
        pieces.append((time, ""))
        rest = rest[close...].dropFirst()
      } else {
        pieces[pieces.count - 1].text.append(letter)
      }
    }
    return pieces
  }
}

/// The times in lyrics and subtitles.
enum Timecode {
  static let maxLength = 16

  /// Reads `1:02`, `01:02.5` and `00:01:02,500`. Without `hasHours`, `01:02:50` ends in hundredths, as
  /// some LRC files have it.
  static func seconds(_ text: Substring, hasHours: Bool) -> Double? {
    guard text.utf8.count <= maxLength else { return nil }
    let halves = text.filter { !$0.isWhitespace }.split(omittingEmptySubsequences: false) {
      $0 == "." || $0 == ","
    }
    var parts = halves[0].split(separator: ":", omittingEmptySubsequences: false)
    var fraction = halves.dropFirst().first
    if !hasHours, fraction == nil, parts.count == 3 { fraction = parts.removeLast() }
    let digits = parts + (fraction.map { [$0] } ?? [])
    guard halves.count <= 2, (2...3).contains(parts.count),
      digits.allSatisfy({
        !$0.isEmpty && $0.utf8.count <= 6 && $0.utf8.allSatisfy { (48...57).contains($0) }
      })
    else { return nil }
    let whole = parts.reduce(0.0) { 60 * $0 + (Double($1) ?? 0) }
    return whole + (Double("0." + (fraction ?? "0")) ?? 0)
  }
}
