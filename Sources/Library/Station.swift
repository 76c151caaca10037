package import Core

/// A radio station that the server keeps.
package struct Station: Equatable, Sendable {
  package let id: TrackID
  /// Of a stream or a playlist. It may hold credentials.
  package let address: String
  package let title: String

  package init(id: TrackID, address: String, title: String) {
    self.id = id
    self.address = address
    self.title = title
  }
}
