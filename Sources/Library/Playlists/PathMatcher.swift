import Addresses
package import Core
import Glibc
import Media
import Posix

/// The tracks that a playlist's entries matched, and the entries that matched none.
package struct Resolution: Sendable {
  package struct Miss: Equatable, Sendable {
    package let line: Int
    package let entry: String
    package let reason: String

    /// The entry without what may be private: a path's folders, and all of an address but its host.
    package var brief: Miss {
      let name = entry.split { $0 == "/" || $0 == "\\" }.last.map(String.init) ?? ""
      guard let separator = entry.firstRange(of: "://"), !entry.lowercased().hasPrefix("file:")
      else {
        return Miss(line: line, entry: String(name.prefix { $0 != "?" }), reason: reason)
      }
      // Whatever comes before an at sign may be a password, even if it holds a slash.
      let rest = entry[separator.upperBound...].prefix { $0 != "?" }
      let host = rest.contains("@") ? "" : rest.prefix { !"/#;".contains($0) }
      return Miss(line: line, entry: "\(entry[..<separator.upperBound])\(host)…", reason: reason)
    }
  }

  package var tracks: [TrackID] = []
  package var misses: [Miss] = []
}

/// Matches paths from another machine to library tracks, by comparing the ends of the paths. It
/// never looks at the disk, so an entry cannot reach a file outside the library.
struct PathMatcher {
  /// Artist, album and file: enough to be the same track under another layout.
  private static let minMatchingParts = 3
  /// A name such as "01.mp3" that fits more than this counts as ambiguous at once.
  private static let maxCandidates = 500
  static let maxPathBytes = 4096

  private struct Candidate {
    let file: SharedFile
    /// The folded parts of the absolute path.
    let parts: [String]
    /// How many of the parts lie inside the music folder.
    let relativeCount: Int
  }

  /// Files by a hash of the path's last part, and of its last two. The parts themselves would take
  /// as much memory as the catalog.
  private var byEnding: [Int: [SharedFile]] = [:]
  /// The files directly in a music folder, by a hash of the name.
  private var atRoot: [Int: [SharedFile]] = [:]
  /// The tracks of each file that a cue sheet splits. The first stands for the file above.
  private var sections: [TrackID: [SharedFile]] = [:]
  private var splitExtensions: Set<String> = []

  init(_ files: [SharedFile]) {
    for file in files {
      if let whole = file.value.section?.whole {
        sections[whole, default: []].append(file)
        guard sections[whole]?.count == 1 else { continue }
        splitExtensions.insert(file.value.name.stemAndExtension.extension)
      }
      let parts = Self.parts(of: file.value.location.text)
      for ending in Set([parts.suffix(1).hashValue, parts.suffix(2).hashValue]) {
        byEnding[ending, default: []].append(file)
      }
      if file.value.name.parent == nil {
        atRoot[parts.suffix(1).hashValue, default: []].append(file)
      }
    }
  }

  func resolve(_ playlist: PlaylistFile, base: String?) -> Resolution {
    let entries = playlist.entries
    var cache: [Int: [Candidate]] = [:]
    let matches = entries.map { entry -> [Candidate] in
      for path in Self.spellings(of: entry.bytes).flatMap(audioPaths) {
        let found = best(for: path, base: base, cache: &cache)
        if !found.isEmpty { return found }
      }
      return []
    }
    // Of equally good tracks, the one in the folder that holds most of the playlist is meant.
    var votes: [ArraySlice<String>: Int] = [:]
    for match in matches where match.count <= Self.maxCandidates {
      for candidate in match { votes[candidate.parts.dropLast(), default: 0] += 1 }
    }
    var result = Resolution()
    for (entry, match) in zip(entries, matches) {
      let favourites =
        match.count > Self.maxCandidates ? [] : match.highest { votes[$0.parts.dropLast()] ?? 0 }
      var found: [TrackID] = []
      if let first = favourites.first?.file.value,
        favourites.allSatisfy({ $0.file.value == first || $0.file.value.isCopy(of: first) })
      {
        found = tracks(in: first, for: entry)
      }
      if !found.isEmpty, result.tracks.count + found.count <= playlist.entryLimit {
        result.tracks += found
        continue
      }
      let reason =
        if !found.isEmpty {
          "the playlist is full"
        } else if !match.isEmpty {
          "\(match.count) tracks fit it equally"
        } else if Self.isRemote(entry.bytes) {
          "it is an address, not a file"
        } else { "the library has no such file" }
      let text = String(decoding: entry.bytes, as: UTF8.self).plainLine()
      result.misses.append(Resolution.Miss(line: entry.line, entry: text, reason: reason))
    }
    return result
  }

  /// An entry may name a cue sheet, whose file mostly has the same stem.
  private func audioPaths(for path: String) -> [String] {
    guard let stem = Self.cueReference(in: path)?.stem else { return [path] }
    return [stem] + splitExtensions.sorted().map { "\(stem).\($0)" }
  }

  /// Players write "Album.cue", and for one track "Album.cue?3" or "Album.cue/track0003".
  private static func cueReference(in path: String) -> (stem: String, number: Int?)? {
    guard let dot = path.lastIndex(of: "."), path[dot...].prefix(4).lowercased() == ".cue" else {
      return nil
    }
    return (String(path[..<dot]), Int(path[dot...].drop { !$0.isNumber }))
  }

  /// All of a split file's tracks, or only the one that `entry` picks.
  private func tracks(in file: LibraryFile, for entry: PlaylistFile.Entry) -> [TrackID] {
    guard let all = file.section.flatMap({ sections[$0.whole] }) else { return [file.track.id] }
    guard let start = entry.start else {
      let number =
        entry.number ?? Self.cueReference(in: String(decoding: entry.bytes, as: UTF8.self))?.number
      let picked = all.first { $0.value.track.number == number }.map { [$0] }
      return (picked ?? all).map(\.value.track.id)
    }
    // Players round the time.
    let time = start + MediaTime(.milliseconds(50))
    return [(all.last { $0.value.range.start <= time } ?? all[0]).value.track.id]
  }

  private func best(for path: String, base: String?, cache: inout [Int: [Candidate]]) -> [Candidate]
  {
    func candidates(ending: ArraySlice<String>) -> [Candidate] {
      let key = ending.hashValue
      if cache[key] == nil { cache[key] = byEnding[key]?.map(Self.candidate) }
      return cache[key] ?? []
    }
    if let base {
      let whole = Self.parts(of: base + "/" + path)
      let exact = candidates(ending: whole.suffix(2)).filter { $0.parts == whole }
      if !exact.isEmpty { return exact }
    }
    let parts = Self.parts(of: path)
    let rooted = atRoot[parts.suffix(1).hashValue]?.map(Self.candidate) ?? []
    var near = candidates(ending: parts.suffix(2))
    if near.isEmpty || (parts.count == 1 && !rooted.isEmpty) { near = rooted }
    if parts.count == 1, near.count > Self.maxCandidates { return near }
    func shared(_ candidate: Candidate) -> Int {
      zip(parts.reversed(), candidate.parts.reversed()).prefix { $0 == $1 }.count
    }
    let name = path.split { $0 == "/" || $0 == "\\" }.last.map(String.init)
    return near.filter { shared($0) >= min(parts.count, $0.relativeCount, Self.minMatchingParts) }
      .highest(by: shared).highest { shared($0) >= $0.relativeCount ? 1 : 0 }
      .highest { $0.file.value.name.name.text == name ? 1 : 0 }
  }

  private static func candidate(_ file: SharedFile) -> Candidate {
    Candidate(
      file: file, parts: parts(of: file.value.location.text),
      relativeCount: parts(of: file.value.track.path).count)
  }

  /// The paths that an entry may spell, the likeliest first.
  private static func spellings(of entry: [UInt8]) -> [String] {
    let isQuoted = entry.count > 1 && entry.first == 34 && entry.last == 34
    let bare = isQuoted ? Array(entry.dropFirst().dropLast()) : entry
    guard !isRemote(bare), bare.count <= maxPathBytes else { return [] }
    let fileURLPath = bare.value(after: "file:")
    let literal = String(decoding: fileURLPath ?? bare, as: UTF8.self)
    let decoded = PercentCoding.decode(literal.utf8)
    guard !decoded.elementsEqual(literal.utf8) else { return [literal] }
    // VLC escapes even relative paths, and some players leave a file: URL unescaped.
    let unescaped = Path(bytes: decoded).text
    return fileURLPath == nil ? [literal, unescaped] : [unescaped, literal]
  }

  private static func isRemote(_ entry: [UInt8]) -> Bool {
    let scheme = entry.prefix { isalpha(Int32($0)) != 0 }
    return scheme.count > 1 && entry.dropFirst(scheme.count).starts(with: "://".utf8)
      && entry.value(after: "file:") == nil
  }

  private static func parts(of path: String) -> [String] {
    path.foldedName.unicodeScalars.split { $0 == "/" || $0 == "\\" }.map(String.init).reduce(
      into: []) {
        if $1 == ".." { _ = $0.popLast() } else if $1 != "." { $0.append($1) }
      }
  }
}

extension Array {
  fileprivate func highest(by score: (Element) -> Int) -> [Element] {
    guard count > 1 else { return self }
    let scores = map(score)
    let top = scores.max()
    return zip(self, scores).filter { $1 == top }.map(\.0)
  }
}
