/// A change to a saved playlist. Places are counted from 0.
package struct PlaylistEdit: Equatable, Sendable {
  package enum Change: Equatable, Sendable {
    /// `at` has the place that each track ends up in. Without it, they go at the end.
    case add([TrackID], at: [Int]?)
    case remove([Int])
    /// Puts these side by side, in front of the track that is now at `before`.
    case move([Int], before: Int)
  }

  package var name: String?
  package var change: Change?
  /// The edit is refused unless the playlist still has this version.
  package var version: String?

  package init(name: String? = nil, change: Change? = nil, version: String? = nil) {
    self.name = name
    self.change = change
    self.version = version
  }
}

/// What to do when a playlist is given a name that another has.
package enum NameClash: String, CaseIterable, Sendable {
  case keepBoth, refuse, replace
}

/// Where a new playlist's tracks come from.
package enum PlaylistSource: Equatable, Sendable {
  case queue, history
  case tracks([TrackID])
}
