import Addresses
package import Core
import Crypto
import Media

/// A saved list of library tracks.
package struct Playlist: Equatable, Sendable {
  package let id: String
  package var name: String
  /// The room whose DJs may change or delete it. Nil if only the admin may.
  package let owner: RoomID?
  package private(set) var tracks: [TrackID]

  package init(id: String, name: String, owner: RoomID?, tracks: [TrackID]) {
    self.id = id
    self.name = name
    self.owner = owner
    self.tracks = tracks
  }

  /// Changes whenever the tracks or their order do.
  package var version: String { Digest(of: tracks.map(\.text).joined(separator: " ")).shortText }

  package mutating func apply(_ edit: PlaylistEdit, limit: Int) throws(Refusal) {
    guard edit.version ?? version == version else {
      throw Refusal(.playlistChanged, "Someone has just changed this playlist. Try again.")
    }
    switch edit.change {
    case nil: break
    case .add(let added, let places):
      guard tracks.count + added.count <= limit else {
        throw Refusal(.tooLarge, "A playlist holds up to \(limit.of("track")).")
      }
      let places = places ?? Array(tracks.count..<tracks.count + added.count)
      try check(places, below: tracks.count + added.count)
      guard Set(places).count == added.count, places.count == added.count else {
        throw Refusal(.invalidField, "\"at\" must give each added track a place of its own.")
      }
      for (place, track) in zip(places, added).sorted(by: { $0.0 < $1.0 }) {
        tracks.insert(track, at: place)
      }
    case .remove(let places):
      try check(places, below: tracks.count)
      let chosen = Set(places)
      tracks = tracks.indices.filter { !chosen.contains($0) }.map { tracks[$0] }
    case .move(let places, let target):
      try check(places, below: tracks.count)
      try check([target], below: tracks.count + 1)
      let chosen = Set(places)
      let others = tracks.indices.filter { !chosen.contains($0) }
      let order = others.filter { $0 < target } + chosen.sorted() + others.filter { $0 >= target }
      tracks = order.map { tracks[$0] }
    }
    name = edit.name ?? name
  }

  /// Names that differ only in case are taken for one.
  package func isNamed(_ other: String) -> Bool { name.foldedName == other.foldedName }

  private func check(_ places: [Int], below end: Int) throws(Refusal) {
    guard let wrong = places.first(where: { !(0..<end).contains($0) }) else { return }
    throw Refusal(.invalidField, "The playlist has no place \(wrong).")
  }

  /// Paths are relative to the music folder, so other players read the file if it is saved there.
  package static func m3u8(named name: String, files: [LibraryFile]) -> [UInt8] {
    var lines = ["#EXTM3U", "#PLAYLIST:\(name)"]
    for file in files {
      let track = file.track
      let seconds = track.duration.ticks(perSecond: 1) ?? -1
      let credit = track.artists.isEmpty ? "" : track.artists.joined(separator: ", ") + " - "
      lines.append("#EXTINF:\(seconds),\(credit)\(track.title)")
      // VLC's options are the only way that M3U has to name a part of a file.
      if let range = file.section?.range {
        lines.append("#EXTVLCOPT:start-time=\(range.start.seconds ?? 0)")
        if let end = range.end.seconds { lines.append("#EXTVLCOPT:stop-time=\(end)") }
      }
      lines.append(entry(for: track.path))
    }
    return Array((lines.joined(separator: "\n") + "\n").utf8)
  }

  private static func entry(for path: String) -> String {
    let hasControls = path.utf8.contains { $0 < 0x20 }
    let text =
      hasControls ? PercentCoding.encode(path.utf8) { $0 >= 0x20 && $0 != UInt8(ascii: "%") } : path
    // Readers would take these for a comment, a section, markup, a quote or indentation.
    let needsPrefix = text.utf8.first.map("#[<\" ".utf8.contains) ?? false
    return (needsPrefix ? "./" : "") + text
  }
}
