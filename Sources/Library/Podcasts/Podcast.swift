package import Core
import Crypto
package import Feeds
import Media

/// A feed that the server subscribes to. Dates are seconds since 1970.
package struct Podcast: Equatable, Sendable {
  private static let maxOtherAddresses = 4

  package let id: String
  /// The feed's URL, which may hold credentials.
  package var address: String
  /// Addresses that the feed has moved from or was redirected to, the latest last. They may open it too.
  package var otherAddresses: [String] = []
  package var title: String
  /// The feed's description, which may hold markup.
  package var description = ""
  package var picture: String?
  package var isSerial = false
  /// The secret from which the keys of the podcast's pictures are derived.
  package let secret: String
  package var entityTag: String?
  package var lastModified: String?
  /// When the feed was last fetched, successfully or not.
  package var checked = 0
  /// The feed's server has asked not to be polled before this date.
  package var notBefore = 0
  /// Why the last refresh failed.
  package var problem: String?

  package init(id: String, address: String, title: String, secret: String) {
    self.id = id
    self.address = address
    self.title = title
    self.secret = secret
  }

  package init(address: String, title: String) {
    self.init(id: Secret.text(length: 12), address: address, title: title, secret: Secret.key())
  }

  package mutating func noteOtherAddress(_ other: String) {
    guard other != address, !otherAddresses.contains(other) else { return }
    // A redirect's target may differ at each refresh, and must not push out the first address.
    if otherAddresses.count >= Self.maxOtherAddresses { otherAddresses.remove(at: 1) }
    otherAddresses.append(other)
  }

  /// What guests must not read. `audio` is the address of the episode that is being shown.
  package func secrets(audio: String? = nil) -> FeedSecrets {
    FeedSecrets(feeds: [address] + otherAddresses, title: title, audio: audio)
  }

  /// The key that opens a picture. It changes with the picture's URL, and does not reveal that URL.
  package func key(of picture: String?) -> String {
    Digest(of: secret + (picture ?? "")).text(length: 15)
  }
}

/// One episode of a podcast.
package struct Episode: Equatable, Sendable {
  package let id: TrackID
  package let podcast: String
  /// The feed's item without its description, which is read from the database when it is wanted.
  package let item: FeedItem
  package let descriptionHash: String

  package init(id: TrackID, podcast: String, item: FeedItem, descriptionHash: String) {
    self.id = id
    self.podcast = podcast
    self.item = item
    self.descriptionHash = descriptionHash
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
    track.artists = [podcast.title]
    track.podcast = podcast.id
    track.duration = cached?.analysis?.duration ?? item.duration
    track.isAnalysed = cached?.analysis != nil
    track.hasCover = picture(in: podcast) != nil
    track.pictureKey = podcast.key(of: picture(in: podcast))
    return track
  }
}
