package struct TrackID: Hashable, Sendable {
  package let text: String

  package init(_ text: String) {
    self.text = text
  }
}

package struct Chapter: Equatable, Sendable {
  package let title: String
  package let start: MediaTime

  package init(title: String, start: MediaTime) {
    self.title = title
    self.start = start
  }
}

/// What people see of something that can be queued.
package struct Track: Equatable, Sendable {
  package let id: TrackID
  /// Relative to the track's music folder.
  package let path: String
  package var title: String
  package var artists: [String] = []
  package var album: String?
  package var duration = MediaTime.indefinite
  package var hasCover = false
  package var chapters: [Chapter] = []

  package init(id: TrackID, path: String, title: String) {
    self.id = id
    self.path = path
    self.title = title
  }
}
