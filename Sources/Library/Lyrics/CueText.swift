import Feeds

/// Reads WebVTT and SRT, which both put a line such as `00:01:02.500 --> 00:01:04.000` above each text.
enum CueText {
  /// Empty if the text has no such line.
  static func lines(in rows: [Substring]) -> [Lyrics.Line] {
    var cues: [(start: Double, rows: [Substring])] = []
    var isInCue = false
    for row in rows where cues.count <= Lyrics.maxLines {
      if let start = start(in: row) {
        // Without a blank line between two cues, the second's number would end the first.
        if isInCue, cues.last?.rows.last?.allSatisfy({ $0.isNumber || $0.isWhitespace }) == true {
          cues[cues.count - 1].rows.removeLast()
        }
        cues.append((start, []))
        isInCue = true
      } else if row.allSatisfy(\.isWhitespace) {
        // Files that have been through two conversions of line ends have a blank line after each.
        isInCue = isInCue && cues.last?.rows.isEmpty == true
      } else if isInCue {
        cues[cues.count - 1].rows.append(row)
      }
    }
    var speaker = ""
    return cues.map { cue in
      let text = cue.rows.joined(separator: " ").prefix(8 * Lyrics.maxLineLength)
      return Lyrics.Line(start: cue.start, pieces: pieces(of: text, speaker: &speaker))
    }
  }

  private static func start(in row: Substring) -> Double? {
    guard let arrow = row.prefix(2 * Timecode.maxLength).firstRange(of: "-->") else { return nil }
    return Timecode.seconds(row[..<arrow.lowerBound].drop(while: \.isWhitespace), hasHours: true)
  }

  /// Drops the tags that style a text, and cuts it at its words' times. A speaker is named when they
  /// take over from another.
  private static func pieces(of text: Substring, speaker: inout String) -> [(
    start: Double?, text: String
  )] {
    var pieces: [(start: Double?, text: String)] = [(nil, "")]
    var rest = text
    while let letter = rest.popFirst() {
      let isTag =
        letter == "<" && rest.first.map { $0.isLetter || $0.isNumber || $0 == "/" } == true
      let closing: Character? = isTag ? ">" : letter == "{" && rest.first == "\\" ? "}" : nil
      guard let closing, let close = rest.prefix(200).firstIndex(of: closing) else {
        pieces[pieces.count - 1].text.append(letter)
        continue
      }
      let tag = rest[..<close]
      rest = rest[close...].dropFirst()
      let name = tag.drop { $0 != " " }.dropFirst()
      if let time = Timecode.seconds(tag, hasHours: true) {
        pieces.append((time, ""))
      } else if tag.hasPrefix("v ") || tag.hasPrefix("v."), !name.isEmpty, name != speaker {
        speaker = String(name)
        pieces[pieces.count - 1].text += "\(name): "
      }
    }
    return pieces.map { ($0.start, $0.text.resolvingEntities) }
  }
}
