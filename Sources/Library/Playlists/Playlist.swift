import Addresses
package import Core
import Media

/// A saved list of library tracks.
package struct Playlist: Equatable, Sendable {
  package let id: String
  package let name: String
  /// The room whose DJs may delete it. Nil if only the admin may.
  package let owner: RoomID?
  package let tracks: [TrackID]

  package init(id: String, name: String, owner: RoomID?, tracks: [TrackID]) {
    self.id = id
    self.name = name
    self.owner = owner
    self.tracks = tracks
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
