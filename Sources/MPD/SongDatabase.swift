import Core
import Feeds
import Library
import Posix
import Wire

/// The library as MPD's clients see it: songs with addresses, in a tree of folders. It never changes, so
/// a long answer can be written from it bit by bit, and any thread can search it.
final class SongDatabase: Sendable {
  /// A listed track.
  struct Song: Sendable {
    let uri: String
    let file: SharedFile

    var track: Track { file.value.track }
    var modified: Int { file.value.stamp.modified / 1_000_000_000 }

    func write(to writer: inout MPDWriter) {
      writer.song(track, at: uri, modified: isoDate(modified))
    }
  }

  /// A line of a folder's listing.
  enum Item {
    case folder(String)
    /// A place in `songs`.
    case song(Int)
  }

  /// The start of the address of what is no song of the library, such as an episode or an upload.
  private static let itemScheme = "tutti://"

  /// The library's revision when this was made.
  let revision: Int
  /// In order of path.
  let songs: [Song]
  let statistics: (artists: Int, albums: Int, seconds: Int, newest: Int)
  private let byURI: [String: Int]
  private let byID: [TrackID: Int]
  private let folders: [String: [Item]]

  /// `files` are in order of path.
  init(_ files: [SharedFile], revision: Int) {
    var songs: [Song] = []
    var byURI: [String: Int] = [:]
    var folders: [String: [Item]] = ["": []]
    for file in files {
      var uri = Self.path(of: file.value)
      // Two music folders may each have a file at this path.
      if byURI[uri] != nil { uri += " (\(file.value.track.id.text))" }
      byURI[uri] = songs.count
      Self.add(.song(songs.count), at: uri, to: &folders)
      songs.append(Song(uri: uri, file: file))
    }
    self.revision = revision
    self.songs = songs
    self.byURI = byURI
    self.folders = folders
    byID = Dictionary(zip(songs.lazy.map(\.track.id), 0...)) { first, _ in first }
    statistics = (
      Set(songs.lazy.flatMap(\.track.artists)).count,
      Set(songs.lazy.compactMap(\.track.album)).count,
      Self.playingSeconds(of: songs.lazy.map(\.track)), songs.lazy.map(\.modified).max() ?? 0
    )
  }

  static func playingSeconds(of tracks: some Sequence<Track>) -> Int {
    tracks.reduce(0) { $0 + Int(Int32(clamping: $1.duration.ticks(perSecond: 1) ?? 0)) }
  }

  /// An address that says nothing of where the item's file is.
  static func itemURI(of id: TrackID) -> String { itemScheme + id.text }

  static func item(at uri: String) -> TrackID? {
    uri.hasPrefix(itemScheme) ? TrackID(String(uri.dropFirst(itemScheme.count))) : nil
  }

  func uri(of id: TrackID) -> String { byID[id].map { songs[$0].uri } ?? Self.itemURI(of: id) }

  func song(at uri: String) -> Song? { byURI[uri].map { songs[$0] } }

  /// What lies in a folder, or with `isDeep` anywhere below it. A song's address gives that song.
  func items(at uri: String, isDeep: Bool, songLimit: Int = .max) throws(Refusal) -> [Item] {
    let path = uri.split(separator: "/").joined(separator: "/")
    if let place = byURI[path] { return [.song(place)] }
    guard let items = folders[path] else { throw Refusal(.notFound, "No such directory") }
    guard isDeep else { return items }
    var found: [Item] = []
    var waiting = Array(items.reversed())
    var songCount = 0
    while songCount < songLimit, let item = waiting.popLast() {
      found.append(item)
      switch item {
      case .folder(let path): waiting += (folders[path] ?? []).reversed()
      case .song: songCount += 1
      }
    }
    return found
  }

  /// As in MPD, a file that a cue sheet divides is a folder of tracks.
  private static func path(of file: LibraryFile) -> String {
    let path = String(decoding: file.track.path.utf8.map { $0 < 0x20 ? 0x20 : $0 }, as: UTF8.self)
    guard file.section != nil else { return path }
    return path + "/track" + String(10_000 + (file.track.number ?? 0) % 10_000).dropFirst()
  }

  /// Also adds the folders above the item that are not there yet.
  private static func add(_ item: Item, at path: String, to folders: inout [String: [Item]]) {
    let end = path.utf8.lastIndex(of: UInt8(ascii: "/")) ?? path.startIndex
    let parent = String(decoding: path.utf8[..<end], as: UTF8.self)
    if folders[parent] == nil { add(.folder(parent), at: parent, to: &folders) }
    folders[parent, default: []].append(item)
  }
}
