package import Core
import Media
package import Posix

/// A cue sheet: the list of tracks in one or more audio files.
package struct CueSheet: Sendable {
  package struct Entry: Sendable {
    package let number: Int
    /// An index into `files`.
    package fileprivate(set) var file: Int
    package fileprivate(set) var start = MediaTime.indefinite
    var fields: [Field: [String]] = [:]
  }

  private static let maxTracks = 999
  /// What rippers write for a disc that they cannot look up.
  private static let placeholders = [
    "", "unknown artist", "unknown title", "unknown album", "unknown",
  ]
  private static let framesPerSecond: Int32 = 75
  private static let fileTypes = [
    "WAVE", "MP3", "AIFF", "FLAC", "APE", "BINARY", "MOTOROLA", "MP4",
  ]

  /// As they are written, which may be with a path.
  package private(set) var files: [String] = []
  /// The audio tracks.
  package private(set) var entries: [Entry] = []
  /// Those of the whole album.
  private(set) var fields: [Field: [String]] = [:]
  private var isInDataTrack = false

  /// Throws a phrase about the sheet, such as "it lists no tracks".
  package init(_ text: String) throws(Failure) {
    guard text.utf8.count <= Description.maxCueBytes else { throw Self.tooLarge }
    let lines = text.split(omittingEmptySubsequences: false, whereSeparator: \.isNewline)
    for (index, line) in lines.enumerated() {
      do {
        try read(String(line).plainLine(limit: 1000)[...])
      } catch {
        throw Failure("line \(index + 1) \(error.reason)")
      }
    }
    guard !entries.isEmpty else { throw Failure("it lists no audio tracks") }
    if let entry = entries.first(where: \.start.isIndefinite) {
      throw Failure("track \(entry.number) has no INDEX")
    }
  }

  /// A sheet that has only the tracks' starts.
  init(starts: [MediaTime]) {
    files = [""]
    entries = starts.prefix(Self.maxTracks).enumerated().map {
      Entry(number: $0 + 1, file: 0, start: $1)
    }
  }

  static let tooLarge = Failure("it is larger than \(Description.maxCueBytes / 1024) KiB")

  private mutating func read(_ line: Substring) throws(Failure) {
    let (command, rest) = Self.firstWord(of: line.drop { $0 == "\u{FEFF}" })
    switch command {
    case "FILE": files.append(Self.fileName(rest))
    case "TRACK": try beginTrack(rest)
    case "INDEX": try readIndex(rest)
    case "TITLE": set(entries.isEmpty ? .album : .title, to: rest)
    case "PERFORMER": set(entries.isEmpty ? .albumArtist : .artist, to: rest)
    case "REM":
      let (name, value) = Self.firstWord(of: rest)
      let known: [String: Field] = ["GENRE": .genre, "DATE": .date, "DISCNUMBER": .disc]
      if let field = known[name] { set(field, to: value) }
    default: break
    }
  }

  private mutating func beginTrack(_ text: Substring) throws(Failure) {
    let (digits, kind) = Self.firstWord(of: text)
    guard let number = UInt16(digits) else { throw Failure("has no track number") }
    guard entries.count < Self.maxTracks else { throw Failure("passes \(Self.maxTracks) tracks") }
    isInDataTrack = !kind.isEmpty && !kind.uppercased().hasPrefix("AUDIO")
    guard !isInDataTrack else { return }
    // A sheet inside an audio file may name none.
    if files.isEmpty { files = [""] }
    entries.append(Entry(number: Int(number), file: files.count - 1))
  }

  /// Index 0 starts the pause before a track, and index 1 the track itself, perhaps in the next file.
  private mutating func readIndex(_ text: Substring) throws(Failure) {
    let (digits, time) = Self.firstWord(of: text)
    guard !isInDataTrack, let last = entries.indices.last else { return }
    guard Int(digits) == 1 || entries[last].start.isIndefinite else { return }
    let parts = time.prefix { $0 != " " }.split(separator: ":").map { UInt16($0).map(Int64.init) }
    guard parts.count == 3, let minutes = parts[0], let seconds = parts[1], let frames = parts[2],
      frames < Self.framesPerSecond
    else { throw Failure("has no time in minutes, seconds and frames from 0 to 74") }
    let value = (60 * minutes + seconds) * Int64(Self.framesPerSecond) + frames
    entries[last].start = MediaTime(value: value, timescale: Self.framesPerSecond)
    entries[last].file = files.count - 1
  }

  private mutating func set(_ field: Field, to text: Substring) {
    let value = Self.unquoted(text).plainLine()
    guard !Self.placeholders.contains(value.lowercased()), !isInDataTrack else { return }
    if entries.isEmpty {
      fields[field] = [value]
    } else {
      entries[entries.count - 1].fields[field] = [value]
    }
  }

  /// The word is in capitals.
  private static func firstWord(of text: Substring) -> (word: String, rest: Substring) {
    let word = text.prefix { $0 != " " && $0 != "\"" }
    return (word.uppercased(), text[word.endIndex...].drop { $0 == " " })
  }

  private static func fileName(_ text: Substring) -> String {
    guard text.first != "\"", let space = text.lastIndex(of: " "),
      fileTypes.contains(text[space...].dropFirst().uppercased())
    else { return unquoted(text) }
    return String(text[..<space])
  }

  /// The format has no escapes, so a value runs to the last quotation mark.
  private static func unquoted(_ text: Substring) -> String {
    guard text.first == "\"" else { return String(text) }
    let rest = text.dropFirst()
    return String(rest[..<(rest.lastIndex(of: "\"") ?? rest.endIndex)])
  }
}
