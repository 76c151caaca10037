package import Core

/// One of MPD's tags.
package struct MPDTag: Hashable, Sendable {
  /// The tags that tracks have here.
  package static let known = [
    "Artist", "AlbumArtist", "Title", "Album", "Track", "Disc", "Date", "Genre",
  ].map(MPDTag.init(name:))
  /// Clients ask for these too. No track has them, though a sort tag falls back on its plain one.
  private static let others = """
    ArtistSort AlbumSort AlbumArtistSort TitleSort Name Mood OriginalDate Composer ComposerSort \
    Performer Conductor Work Ensemble Movement MovementNumber ShowMovement Location Grouping Comment \
    DiscSubtitle Label MUSICBRAINZ_ARTISTID MUSICBRAINZ_ALBUMID MUSICBRAINZ_ALBUMARTISTID \
    MUSICBRAINZ_TRACKID MUSICBRAINZ_RELEASEGROUPID MUSICBRAINZ_RELEASETRACKID MUSICBRAINZ_WORKID
    """.split(separator: " ").map { MPDTag(name: String($0)) }

  package let name: String

  private init(name: String) {
    self.name = name
  }

  /// Takes any letter case.
  package init(_ text: String) throws(Refusal) {
    let wanted = text.lowercased()
    guard let tag = (Self.known + Self.others).first(where: { $0.name.lowercased() == wanted })
    else {
      throw Refusal(.invalidField, "There is no tag \(text.quoted).")
    }
    self = tag
  }

  /// The values that the track itself has.
  package func ownValues(in track: Track) -> [String] {
    func one(_ value: String?) -> [String] { value.map { [$0] } ?? [] }
    return switch name {
    case "Artist": track.artists
    case "AlbumArtist": one(track.albumArtist)
    case "Title": [track.title]
    case "Album": one(track.album)
    case "Track": one(track.number.map(String.init))
    case "Disc": one(track.disc.map(String.init))
    case "Date": one(track.year.map(String.init))
    case "Genre": track.genres
    default: []
    }
  }

  /// The values by which the track is found and sorted. A missing tag counts as an empty value.
  package func values(in track: Track) -> [String] {
    guard self == plain else { return plain.values(in: track) }
    let values =
      name == "AlbumArtist" && track.albumArtist == nil ? track.artists : ownValues(in: track)
    return values.isEmpty ? [""] : values
  }

  /// Grouping by one tag again and again would multiply a track's values without end.
  package static func checkDistinct(_ tags: [MPDTag]) throws(Refusal) {
    guard Set(tags.map(\.plain)).count == tags.count else {
      throw Refusal(.invalidField, "Conflicting group")
    }
  }

  private var plain: MPDTag {
    name.hasSuffix("Sort") ? MPDTag(name: String(name.dropLast(4))) : self
  }
}
