package import Core
import Crypto
package import Media

/// An episode's audio on disk, whole or in part.
package struct CachedEpisode: Equatable, Sendable {
  /// The file's name in the cache. Each download that starts afresh has a file of its own.
  package let name: String
  package var bytes = 0
  package var total: Int?
  package var entityTag: String?
  package var lastModified: String?
  package var isComplete = false
  /// When a room last used the episode, in seconds since 1970.
  package var used = 0
  package var analysis: Analysis?
  /// The chapters in the audio file, as opposed to those in the feed.
  package var chapters: [Chapter] = []

  package init(name: String) {
    self.name = name
  }

  package init() {
    self.init(name: Secret.text(length: 16))
  }
}
