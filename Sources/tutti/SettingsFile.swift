import Core
import Posix

/// Lines of `NAME=VALUE`, as people write them for shells, systemd and Docker.
struct SettingsFile {
  static let maxBytes = 1 << 20
  private static let quotes: [Character: Character] = ["\"": "\"", "'": "'", "“": "”", "‘": "’"]

  /// If a name is given twice, the later value counts.
  private(set) var values: [String: String] = [:]

  init(_ bytes: [UInt8], known: [String]) throws(Failure) {
    let text = String(guessing: bytes)
    let lines = text.split(omittingEmptySubsequences: false, whereSeparator: \.isNewline)
    for (number, line) in zip(1..., lines.map(\.trimmed)) where !line.isEmpty && line.first != "#" {
      try Failure.explaining("line \(number)") { () throws(Failure) in try read(line, known: known)
      }
    }
  }

  private mutating func read(_ line: Substring, known: [String]) throws(Failure) {
    // The line may hold the admin token, so it is not shown.
    let malformed = Failure("it is not of the form NAME=VALUE")
    guard let equals = line.firstIndex(of: "="), !line.contains("\0") else { throw malformed }
    let words = line[..<equals].split(whereSeparator: \.isWhitespace).drop { $0 == "export" }
    let name = words.joined(separator: " ")
    let isName = name.allSatisfy { $0.isLetter || $0.isNumber || "_-".contains($0) }
    guard isName, name.hasPrefix("TUTTI_") || Suggestion(for: name, among: known).isClose else {
      throw malformed
    }
    guard known.contains(name) else { throw Failure(unknown: "setting", name, among: known) }
    values[name] = String(try Self.value(in: line[equals...].dropFirst()))
  }

  private static func value(in text: Substring) throws(Failure) -> Substring {
    guard let closer = text.trimmed.first.flatMap({ quotes[$0] }) else { return text.uncommented }
    let inside = text.trimmed.dropFirst()
    guard let end = inside.firstIndex(of: closer), inside[end...].dropFirst().uncommented.isEmpty
    else { throw Failure("quotes must go round the whole value") }
    return inside[..<end]
  }
}

extension Substring {
  fileprivate var trimmed: Substring {
    func isBlank(_ character: Character) -> Bool {
      character.isWhitespace || "\u{FEFF}\u{200B}\u{1A}".contains(character)
    }
    var rest = drop(while: isBlank)
    while rest.last.map(isBlank) == true { rest.removeLast() }
    return rest
  }

  /// A comment needs a space before it, as a link has a # too.
  fileprivate var uncommented: Substring {
    let mark = zip(indices, dropFirst()).first { self[$0].isWhitespace && $1 == "#" }
    return self[..<(mark?.0 ?? endIndex)].trimmed
  }
}
