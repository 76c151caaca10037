extension String {
  /// The limit for a title or a reason, in Unicode scalars.
  package static let maxLine = 300
  /// The limit for a room's or a person's name, in Unicode scalars.
  package static let maxNameLength = 60

  /// The text as one trimmed line of at most `limit` Unicode scalars. Control characters and
  /// direction overrides are removed, as they could steer a terminal or reverse nearby text.
  package func plainLine(limit: Int = maxLine) -> String {
    var line = String.UnicodeScalarView()
    var count = 0
    var needsSpace = false
    for scalar in unicodeScalars where !scalar.overridesDirection {
      if scalar.separatesWords {
        needsSpace = count > 0
        continue
      }
      count += needsSpace ? 2 : 1
      guard count <= limit else { break }
      if needsSpace { line.append(" ") }
      line.append(scalar)
      needsSpace = false
    }
    return String(line)
  }

  /// Like `plainLine`, but keeps line breaks. A run of blank lines becomes one.
  package func plainText(limit: Int) -> String {
    var lines: [String] = []
    var left = limit
    for raw in split(omittingEmptySubsequences: false, whereSeparator: \.isNewline) where left > 0 {
      let line = String(raw).plainLine(limit: left)
      guard !line.isEmpty || lines.last?.isEmpty == false else { continue }
      lines.append(line)
      left -= line.unicodeScalars.count + 1
    }
    return lines.dropLast(lines.last == "" ? 1 : 0).joined(separator: "\n")
  }

  /// A user's text, safe to put inside one of our sentences.
  package var quoted: String { "\"\(plainLine())\"" }
}

extension Unicode.Scalar {
  /// Space, the control characters, and the line and paragraph separators.
  fileprivate var separatesWords: Bool {
    value <= 0x20 || (0x7F...0x9F).contains(value) || (0x2028...0x2029).contains(value)
  }

  fileprivate var overridesDirection: Bool {
    (0x202A...0x202E).contains(value) || (0x2066...0x2069).contains(value)
  }
}

extension Int {
  /// The count with its noun, such as "1 file" or "2 files".
  package func of(_ noun: String) -> String { "\(self) \(noun)\(self == 1 ? "" : "s")" }
}
