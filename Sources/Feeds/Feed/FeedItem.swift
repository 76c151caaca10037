package import Core

/// An episode, as its feed describes it.
package struct FeedItem: Equatable, Sendable {
  /// Unique in the feed and the same at each refresh. It reveals no address.
  package var key: String
  /// The key that the item's present GUID would give, if it has kept that of an earlier GUID.
  package var alias: String?
  package var title: String
  package var season: Int?
  /// Within the season.
  package var number: Int?
  /// Seconds since 1970.
  package var published: Int?
  /// Indefinite if unknown.
  package var duration: MediaTime
  package var audio: String?
  package var picture: String?
  /// Raw markup, for `RichText`.
  package var description: String
  package var chaptersAddress: String?
  package var chapters: [FeedChapter]
  /// Of a WebVTT or an SRT file, or else of plain text.
  package var transcriptAddress: String?

  package init(
    key: String, title: String, published: Int?, duration: MediaTime, audio: String?,
    picture: String?, description: String, chaptersAddress: String?, chapters: [FeedChapter]
  ) {
    self.key = key
    self.title = title
    self.published = published
    self.duration = duration
    self.audio = audio
    self.picture = picture
    self.description = description
    self.chaptersAddress = chaptersAddress
    self.chapters = chapters
  }
}
