/// A tag that Tutti reads. The raw value is its usual name, in capitals and without punctuation.
package enum Field: String, CaseIterable, Sendable {
  case title = "TITLE"
  case artist = "ARTIST"
  /// Each artist's name by itself, where `artist` is the credit as printed.
  case artists = "ARTISTS"
  case artistSort = "ARTISTSORT"
  case artistID = "MUSICBRAINZARTISTID"
  case album = "ALBUM"
  case albumSort = "ALBUMSORT"
  case releaseID = "MUSICBRAINZALBUMID"
  case albumArtist = "ALBUMARTIST"
  case albumArtists = "ALBUMARTISTS"
  case albumArtistSort = "ALBUMARTISTSORT"
  case albumArtistID = "MUSICBRAINZALBUMARTISTID"
  case compilation = "COMPILATION"
  case disc = "DISCNUMBER"
  case number = "TRACKNUMBER"
  case date = "DATE"
  case genre = "GENRE"
  case description = "DESCRIPTION"
  case comment = "COMMENT"
  case cueSheet = "CUESHEET"
  case lyrics = "LYRICS"

  /// What other taggers and containers call them.
  private static let synonyms: [String: Field] = [
    "AUTHOR": .artist, "YEAR": .date, "DATERELEASED": .date, "DATERECORDED": .date,
    "DISC": .disc, "TRACK": .number, "PARTNUMBER": .number, "PODCASTDESC": .description,
    "ALBUMTITLE": .album, "ALBUMDATERELEASED": .date, "TRACKTITLE": .title, "TRACKARTIST": .artist,
    "TRACKPARTNUMBER": .number, "SORTARTIST": .artistSort, "SORTALBUM": .albumSort,
    "ARTISTSORTORDER": .artistSort, "ALBUMSORTORDER": .albumSort,
    "ALBUMARTISTSORTORDER": .albumArtistSort,
    "SORTALBUMARTIST": .albumArtistSort, "TSO2": .albumArtistSort, "TCMP": .compilation,
    "ITUNESCOMPILATION": .compilation, "WMISCOMPILATION": .compilation, "WMARTISTS": .artists,
    "UNSYNCEDLYRICS": .lyrics, "SYNCEDLYRICS": .lyrics, "WMLYRICS": .lyrics,
  ]

  init?(named name: String) {
    let letters = name.uppercased().utf8.filter { (48...57).contains($0) || (65...90).contains($0) }
    let key = String(decoding: letters, as: UTF8.self)
    // Lyrics may have a description or a language after their name.
    let isLyrics = ["LYRICS:", "LYRICS-"].contains(where: name.uppercased().hasPrefix)
    guard let field = isLyrics ? .lyrics : Field(rawValue: key) ?? Self.synonyms[key] else {
      return nil
    }
    self = field
  }
}
