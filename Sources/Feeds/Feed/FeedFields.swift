import Core

/// Where the formats and their extensions keep each fact about a channel or an item, best first.
extension Element {
  var title: String {
    first("title", "itunes:title", "media:title", "dc:title") { element in
      element.text.map { String(title: $0, isHTML: element["type"]?.hasSuffix("html") == true) }
    } ?? ""
  }

  var markup: String {
    let text = first(
      "content:encoded", "content", "description", "itunes:summary", "summary",
      "media:description", "itunes:subtitle", "subtitle", as: \.text)
    return text?.clipped(to: RichText.maxMarkupBytes).string ?? ""
  }

  func picture(within base: String?) -> String? {
    first("itunes:image", "googleplay:image", "media:thumbnail", "image", "logo", "icon") { image in
      let source = image.first("url") { $0 } ?? image
      // Some feeds write href="…" as the text. That is not a relative address.
      return source.text?.index(of: "\"") == nil ? source.address(within: base) : nil
    } ?? first("media:group", "media:content") { $0.picture(within: base) }
  }

  /// Hosts give SRT several types, or none that means anything, so the address counts too.
  private func transcript(within base: String?) -> String? {
    let signs = [["/vtt", ".vtt"], ["srt", "subrip"], ["text/plain"]]
    return signs.lazy.compactMap { words in
      first("podcast:transcript") { link in
        let name = (link["url"] ?? "").prefix { $0 != "?" }.suffix(4)
        let description = Array("\(link["type"] ?? "") \(name)".lowercased().utf8)
        let fits = words.contains { description.firstRange(of: $0.utf8) != nil }
        return fits ? link.address(within: base) : nil
      }
    }.first
  }

  /// The first whole number in the text, as in "03", "S3" or "3.5".
  private var count: Int? {
    text?.string.split { !("0"..."9").contains($0) }.first.flatMap { UInt32($0) }.map(Int.init)
  }

  /// Nil if the item has no title, audio or description. The key is the GUID or empty, and
  /// `EpisodeKeys` replaces it.
  func episode(within outer: String?) -> FeedItem? {
    let base = base(within: outer)
    let enclosure = Enclosure.best(in: self, base: base)
    let lengths = [first("itunes:duration", "duration", as: \.text), enclosure?.duration]
    var item = FeedItem(
      key: first("guid", "id", as: \.text)?.string ?? "", title: title,
      published: first("pubdate", "published", "dc:date", "issued", "updated", "modified") {
        $0.text.flatMap(FeedDate.seconds)
      },
      duration: lengths.compactMap { $0.flatMap(FeedTime.time(from:)) }.first { $0 > .zero }
        ?? .indefinite,
      audio: enclosure?.address, picture: picture(within: base), description: markup,
      chaptersAddress: first("podcast:chapters") { $0.address(within: base) },
      chapters: first("psc:chapters") { FeedChapter.list(podlove: $0, base: base) } ?? [])
    item.season = first("itunes:season", "podcast:season", as: \.count)
    item.number = first("itunes:episode", "podcast:episode", as: \.count)
    item.transcriptAddress = transcript(within: base)
    return item.title.isEmpty && item.audio == nil && item.description.isEmpty ? nil : item
  }
}

extension String {
  /// The same text with its entities, such as `&amp;`, resolved. It may end in more space.
  package var resolvingEntities: String {
    MarkupParser.resolvingEntities(in: Bytes(text: self)).string
  }

  /// Entities are resolved once more, since titles are often escaped twice or inside CDATA.
  init(title text: Bytes, isHTML: Bool = false) {
    let text = text.clipped(to: 8192)
    let hasTags = isHTML || text.index(of: "</") != nil
    let plain =
      hasTags
      ? RichText(markup: text.string).plain : MarkupParser.resolvingEntities(in: text).string
    self = plain.plainLine()
  }
}
