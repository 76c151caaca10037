import Core
import Feeds
import Glibc
import Library
import Wire

/// MPD's searches. They look at every song, so they run off the main loop.
extension SongDatabase {
  /// The songs that share one value of each of some tags.
  struct Group {
    let values: [String]
    var count = 0
    var seconds = 0
  }

  func find(_ search: MPDSearch) -> [Song] {
    let matches = search.filter.predicate
    var found = songs.filter { matches($0.track, $0.uri, $0.modified) }
    if let order = search.order {
      let ranked = found.map { (rank: Self.rank(of: $0, by: order.tag), song: $0) }
      found = ranked.sorted { order.isDescending ? $0.rank > $1.rank : $0.rank < $1.rank }.map(
        \.song)
    }
    return Array(found[search.window.clamped(to: found.indices)])
  }

  /// In order of their values. A song with several values of a tag is in a group for each.
  func groups(by tags: [MPDTag], matching filter: MPDFilter) -> [Group] {
    let matches = filter.predicate
    var groups: [[String]: Group] = tags.isEmpty ? [[]: Group(values: [])] : [:]
    for song in songs where matches(song.track, song.uri, song.modified) {
      let keys = tags.reduce([[String]()]) { keys, tag in
        keys.flatMap { key in tag.values(in: song.track).map { key + [$0] } }
      }
      for key in keys {
        groups[key, default: Group(values: key)].count += 1
        groups[key]?.seconds += Self.playingSeconds(of: [song.track])
      }
    }
    return groups.values.sorted { $0.values.lexicographicallyPrecedes($1.values) }
  }

  /// Numbers go by their size, and other values without regard to case.
  private static func rank(of song: Song, by tag: MPDTag?) -> (Int, String) {
    guard let value = tag?.values(in: song.track).first else { return (song.modified, "") }
    return Int(value).map { ($0, "") } ?? (0, value.foldedName)
  }
}

extension MPDFilter {
  typealias Predicate = (_ track: Track, _ uri: String, _ modified: Int) -> Bool

  var predicate: Predicate {
    switch self {
    case .all(let parts):
      let predicates = parts.map(\.predicate)
      return { track, uri, modified in predicates.allSatisfy { $0(track, uri, modified) } }
    case .not(let inner):
      let predicate = inner.predicate
      return { !predicate($0, $1, $2) }
    case .inFolder(let folder):
      let prefix = folder.split(separator: "/").map { $0 + "/" }.joined()
      return { _, uri, _ in uri.utf8.starts(with: prefix.utf8) || uri == folder }
    case .modifiedSince(let date):
      let earliest = Int(date) ?? secondsSince1970(ofDate: date) ?? .max
      return { _, _, modified in modified >= earliest }
    case .match(let subject, let test, let text, let ignoresCase):
      let wanted = ignoresCase ? text.foldedName : text
      return { track, uri, _ in
        subject.values(in: track, at: uri).contains {
          test.holds(ignoresCase ? $0.foldedName : $0, wanted)
        }
      }
    }
  }
}

extension MPDFilter.Subject {
  fileprivate func values(in track: Track, at uri: String) -> [String] {
    switch self {
    case .tag(let tag): tag.values(in: track)
    case .anyTag: MPDTag.known.flatMap { $0.ownValues(in: track) }
    case .file: [uri]
    }
  }
}

extension MPDFilter.Test {
  fileprivate func holds(_ value: String, _ wanted: String) -> Bool {
    switch self {
    case .equals: value == wanted
    case .contains: strstr(value, wanted) != nil
    case .startsWith: value.utf8.starts(with: wanted.utf8)
    }
  }
}
