package import Core
import Crypto
package import Feeds
import Media

/// A feed that the server subscribes to. Dates are seconds since 1970.
package struct Podcast: Equatable, Sendable {
  package let id: String
  /// It may hold credentials.
  package var address: String
  package var title: String
  /// Markup.
  package var description = ""
  package var picture: String?
  /// From which the keys of its pictures are made.
  package let secret: String
  package var entityTag: String?
  package var lastModified: String?
  /// When it was last fetched, well or not.
  package var checked = 0
  /// Its server has asked to be left alone until then.
  package var notBefore = 0
  /// Why the last refresh failed.
  package var problem: String?

  package init(id: String, address: String, title: String, secret: String) {
    (self.id, self.address, self.title, self.secret) = (id, address, title, secret)
  }

  package init(address: String, title: String) {
    self.init(id: Secret.text(length: 12), address: address, title: title, secret: Secret.key())
  }

  /// It changes with the picture, and tells nothing of its address.
  package func key(of picture: String?) -> String {
    Digest(of: secret + (picture ?? "")).text(length: 15)
  }
}

package struct Episode: Equatable, Sendable {
  package let id: TrackID
  package let podcast: String
  /// Without its description, which is read from the database when it is wanted.
  package let item: FeedItem
  package let descriptionHash: String

  package init(id: TrackID, podcast: String, item: FeedItem, descriptionHash: String) {
    (self.id, self.podcast, self.item, self.descriptionHash) = (id, podcast, item, descriptionHash)
  }

  package init(_ whole: FeedItem, of podcast: String) {
    var item = whole
    item.description = ""
    self.init(
      id: TrackID(TrackID.episodePrefix + Digest(of: podcast + item.key).text(length: 12)),
      podcast: podcast, item: item,
      descriptionHash: Digest(of: whole.description).text(length: 15))
  }

  package func picture(in podcast: Podcast) -> String? { item.picture ?? podcast.picture }

  package func track(in podcast: Podcast, cached: CachedEpisode?) -> Track {
    var track = Track(id: id, path: "", title: item.title.isEmpty ? "Untitled" : item.title)
    (track.artists, track.podcast) = ([podcast.title], podcast.id)
    (track.duration, track.isAnalysed) = (
      cached?.analysis?.duration ?? item.duration, cached?.analysis != nil
    )
    (track.hasCover, track.pictureKey) = (
      picture(in: podcast) != nil, podcast.key(of: picture(in: podcast))
    )
    return track
  }
}
