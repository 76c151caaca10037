/// What the tags say about where a track belongs, besides what people see.
package struct Filing: Equatable, Sendable {
  /// An artist under whose name a track is found.
  package struct Credit: Hashable, Sendable {
    package let name: String
    package let sortName: String?
    /// The artist's MusicBrainz id, shortened.
    package let id: String?

    package init(name: String, sortName: String? = nil, id: String? = nil) {
      self.name = name
      self.sortName = sortName
      self.id = id
    }
  }

  /// Empty if the track's artists and album artist say it all, as they mostly do.
  package var credits: [Credit] = []
  package var albumSort: String?
  /// The album's MusicBrainz id, shortened.
  package var releaseID: String?
  package var isCompilation = false

  package init() {}
}
