package import Core
import Posix

/// An M3U, M3U8 or PLS file, told apart by content.
package struct PlaylistFile: Sendable {
  struct Entry: Sendable {
    let line: Int
    /// UTF-8.
    let bytes: [UInt8]
  }

  package private(set) var name: String?
  private(set) var entries: [Entry] = []

  package init(_ bytes: [UInt8], entryLimit: Int) throws(Refusal) {
    var numbered: [(number: Int, entry: Entry)] = []
    var isPLS = false
    try Self.eachLine(of: Array(String(guessing: bytes).utf8)) { line throws(Refusal) in
      if let title = line.bytes.value(after: "#playlist:")
        ?? line.bytes.value(after: "x-gnome-title=")
      {
        let text = String(decoding: title, as: UTF8.self).plainLine(limit: String.maxNameLength)
        name = name ?? (text.isEmpty ? nil : text)
      } else if let entry = Self.plsEntry(line) {
        numbered.append(entry)
        isPLS = true
      } else if line.bytes.value(after: "[playlist]") == [] {
        isPLS = true
      } else if entries.isEmpty, !isPLS, line.bytes.first == UInt8(ascii: "<") {
        throw Refusal(
          .invalidPlaylist, "That is XML or HTML. Save the playlist as M3U, M3U8 or PLS.")
      } else if !isPLS, line.bytes.first != UInt8(ascii: "#") {
        entries.append(line)
      }
      guard max(entries.count, numbered.count) <= entryLimit else {
        throw Refusal(.tooLarge, "A playlist may hold up to \(entryLimit) entries.")
      }
    }
    if isPLS { entries = numbered.sorted { $0.number < $1.number }.map(\.entry) }
    guard !entries.isEmpty else { throw Refusal(.invalidPlaylist, "The playlist has no entries.") }
  }

  /// Calls `read` with each line that is not blank, trimmed.
  private static func eachLine(of bytes: [UInt8], read: (Entry) throws(Refusal) -> Void)
    throws(Refusal)
  {
    var rest = bytes[...]
    var number = 0
    while !rest.isEmpty {
      let line = rest.prefix { $0 != 10 && $0 != 13 }
      rest = rest[line.endIndex...]
      rest = rest.dropFirst(rest.starts(with: [13, 10]) ? 2 : 1)
      number += 1
      // Joining files leaves a byte order mark in the middle.
      let text = Array(line.starts(with: [0xEF, 0xBB, 0xBF]) ? line.dropFirst(3) : line).trimmed
      guard !text.contains(0) else {
        throw Refusal(
          .invalidPlaylist, "That is not a text file. Send an M3U, M3U8 or PLS playlist.")
      }
      if !text.isEmpty { try read(Entry(line: number, bytes: text)) }
    }
  }

  private static func plsEntry(_ line: Entry) -> (number: Int, entry: Entry)? {
    guard let rest = line.bytes.value(after: "file"),
      let sign = rest.firstIndex(of: UInt8(ascii: "=")),
      let number = Int(String(decoding: Array(rest[..<sign]).trimmed, as: UTF8.self))
    else { return nil }
    return (number, Entry(line: line.line, bytes: Array(rest[(sign + 1)...]).trimmed))
  }
}

extension [UInt8] {
  /// What follows `prefix`, which is given in lower case and matched in any.
  func value(after prefix: String) -> [UInt8]? {
    let matches = starts(with: prefix.utf8) { (65...90).contains($0) ? $0 + 32 == $1 : $0 == $1 }
    return matches ? Array(dropFirst(prefix.utf8.count)) : nil
  }
}
