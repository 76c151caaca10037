package import Core
import Posix

/// An M3U, M3U8, PLS or XML playlist, told apart by content.
package struct PlaylistFile: Sendable {
  struct Entry: Sendable {
    let line: Int
    /// UTF-8.
    let bytes: [UInt8]
    /// Where in the file to start, which picks one track of a cue sheet.
    var start: MediaTime?
    /// The track's number, which does the same.
    var number: Int?
  }

  package private(set) var name: String?
  private(set) var entries: [Entry] = []
  let entryLimit: Int

  package init(_ bytes: [UInt8], entryLimit: Int) throws(Refusal) {
    self.entryLimit = entryLimit
    let text = Array(String(guessing: bytes).utf8)
    if text.first(where: { $0 > 32 }) == UInt8(ascii: "<") {
      let xml = try XMLPlaylist(bytes, entryLimit: entryLimit)
      name = xml.name
      entries = xml.entries
    } else {
      try readLines(text)
    }
    try checkCount(entries.count)
    guard !entries.isEmpty else { throw Refusal(.invalidPlaylist, "The playlist has no entries.") }
  }

  /// The entries as they are written.
  package var texts: [String] { entries.map { String(decoding: $0.bytes, as: UTF8.self) } }

  /// The time in one of VLC's options, if it is "start-time=" and seconds.
  static func start(inOption option: [UInt8]) -> MediaTime? {
    option.value(after: "start-time=").flatMap { Double(String(decoding: $0, as: UTF8.self)) }
      .flatMap(MediaTime.init(seconds:))
  }

  private func checkCount(_ count: Int) throws(Refusal) {
    guard count <= entryLimit else {
      throw Refusal(.tooLarge, "A playlist may hold up to \(entryLimit) entries.")
    }
  }

  private mutating func readLines(_ text: [UInt8]) throws(Refusal) {
    var numbered: [(number: Int, entry: Entry)] = []
    var isPLS = false
    var start: MediaTime?
    try Self.eachLine(of: text) { line throws(Refusal) in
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
      } else if let option = line.bytes.value(after: "#extvlcopt:") {
        start = Self.start(inOption: option) ?? start
      } else if !isPLS, line.bytes.first != UInt8(ascii: "#") {
        entries.append(Entry(line: line.line, bytes: line.bytes, start: start.take()))
      }
      try checkCount(max(entries.count, numbered.count))
    }
    if isPLS { entries = numbered.sorted { $0.number < $1.number }.map(\.entry) }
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
          .invalidPlaylist, "That is not a text file. Send an M3U, PLS or XML playlist.")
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
