/// Identifies something that can be queued: a library file, an upload or a podcast episode.
package struct TrackID: Hashable, Sendable {
  package let text: String

  package init(_ text: String) {
    self.text = text
  }

  /// The starts of episodes' and live items' ids. A file's id has no hyphen.
  package static let episodePrefix = "ep-"
  package static let livePrefix = "live-"

  package var kind: ItemKind {
    if text.utf8.starts(with: Self.episodePrefix.utf8) { return .episode }
    return text.utf8.starts(with: Self.livePrefix.utf8) ? .live : .file
  }

  package var capabilities: ItemCapabilities { kind.capabilities }
}

/// A named section of a track.
package struct Chapter: Equatable, Sendable {
  package let title: String
  package let start: MediaTime
  package let hasPicture: Bool

  package init(title: String, start: MediaTime, hasPicture: Bool = false) {
    self.title = title
    self.start = start
    self.hasPicture = hasPicture
  }
}

/// The metadata that people see for something that can be queued.
package struct Track: Equatable, Sendable {
  /// The limit for `description`, in Unicode scalars.
  package static let descriptionLimit = 2000

  package var id: TrackID
  /// Relative to the track's music folder.
  package var path: String
  package var title: String
  package var artists: [String] = []
  package var album: String?
  package var albumArtist: String?
  /// The same for all of one album's tracks.
  package var albumID: String?
  package var disc: Int?
  /// A record's side, such as "B". `number` then counts on that side.
  package var side: String?
  package var number: Int?
  package var year: Int?
  package var genres: [String] = []
  /// Plain text, which may have line breaks.
  package var description: String?
  package var duration = MediaTime.indefinite
  /// The file has been analysed, so the duration is exact and there is a waveform.
  package var isAnalysed = false
  package var hasCover = false
  package var chapters: [Chapter] = []
  /// A secret in the URLs of the cover and the waveform, as an `<img>` cannot send a header. The
  /// key changes when they do.
  package var pictureKey = ""
  /// For an episode, the id of its podcast.
  package var podcast: String?
  /// Set for a live item.
  package var live: LiveKind?
  /// The track's file was not there at the last scan.
  package var isMissing = false
  /// The track belongs to one room, and is not in the library.
  package var isUpload = false

  /// "Artist - Title", or the title alone.
  package var credit: String {
    artists.isEmpty ? title : "\(artists.joined(separator: ", ")) - \(title)"
  }

  package init(id: TrackID, path: String, title: String) {
    self.id = id
    self.path = path
    self.title = title
  }
}

/// What can be marked as a favourite.
package enum Favourite: Equatable, Sendable {
  case track(TrackID)
  case album(String)
}
