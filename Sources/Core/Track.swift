package struct TrackID: Hashable, Sendable {
  package let text: String

  package init(_ text: String) {
    self.text = text
  }

  /// No other id has a hyphen.
  package static let episodePrefix = "ep-"

  package var kind: ItemKind { text.utf8.starts(with: Self.episodePrefix.utf8) ? .episode : .file }
  package var capabilities: ItemCapabilities { kind.capabilities }
}

package struct Chapter: Equatable, Sendable {
  package let title: String
  package let start: MediaTime
  package let hasPicture: Bool

  package init(title: String, start: MediaTime, hasPicture: Bool = false) {
    (self.title, self.start, self.hasPicture) = (title, start, hasPicture)
  }
}

/// What people see of something that can be queued.
package struct Track: Equatable, Sendable {
  /// In Unicode scalars.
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
  package var number: Int?
  package var year: Int?
  package var genres: [String] = []
  /// Plain text, in lines.
  package var description: String?
  package var duration = MediaTime.indefinite
  /// Its duration is exact, and it has a waveform.
  package var isAnalysed = false
  package var hasCover = false
  package var chapters: [Chapter] = []
  /// Opens the cover and the waveform, as an `<img>` cannot send a header. It changes with them.
  package var pictureKey = ""
  /// The id of the podcast that it is an episode of.
  package var podcast: String?
  /// Its file was not there at the last scan.
  package var isMissing = false

  package init(id: TrackID, path: String, title: String) {
    self.id = id
    self.path = path
    self.title = title
  }
}
