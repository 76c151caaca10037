import Addresses
import Core

/// A file attached to an item, which may be its audio.
struct Enclosure {
  private enum Playability: Comparable { case video, unknown, otherAudio, playable }

  static let playableExtensions: Set = ["mp3", "m4a", "m4b", "aac", "ogg", "oga", "opus", "flac"]
  private static let playableSubtypes = playableExtensions.union([
    "mpeg", "mpeg3", "mpg", "mp4", "vorbis",
  ])
  private static let otherAudioExtensions: Set = ["wav", "aif", "aiff", "wma", "mka", "mp2"]
  private static let nonAudioExtensions: Set = [
    "jpg", "jpeg", "png", "gif", "webp", "pdf", "epub", "zip", "torrent", "txt", "html",
  ]
  private static let videoExtensions: Set = ["mp4", "m4v", "mov", "webm", "mkv", "ogv", "wmv"]

  let address: String
  let duration: Bytes?
  private let playability: Playability

  /// The item's enclosure that is most likely to play. Of equals, the first.
  static func best(in item: Element, base: String?) -> Enclosure? {
    let links = item.all("link").filter { $0["rel"]?.lowercased() == "enclosure" }
    let media = ([item] + item.all("media:group")).flatMap { $0.all("media:content") }
    let alternates = item.all("podcast:alternateenclosure").flatMap { alternate in
      alternate.all("podcast:source").map { source in
        Element(
          name: "",
          attributes: [("url", source["uri"] ?? "")]
            + alternate.attributes.filter { $0.name == "type" })
      }
    }
    let all = (item.all("enclosure") + links + media + alternates).compactMap {
      Enclosure($0, base: base)
    }
    guard let best = all.max(by: { $0.playability < $1.playability }) else { return nil }
    return all.first { $0.address == best.address && $0.duration != nil } ?? best
  }

  private init?(_ element: Element, base: String?) {
    guard let address = element.address(within: base),
      let playability = Self.playability(
        type: element["type"] ?? element["medium"] ?? "",
        fileExtension: HTTPURL(address.utf8)?.fileExtension ?? "")
    else { return nil }
    self.address = address
    self.playability = playability
    duration = element["duration"].map(Bytes.init(text:))
  }

  /// Nil if the file plainly has no sound. The extension counts first, as types are wrong more
  /// often.
  private static func playability(type: String, fileExtension: String) -> Playability? {
    if playableExtensions.contains(fileExtension) { return .playable }
    if otherAudioExtensions.contains(fileExtension) { return .otherAudio }
    let words = Set(Bytes(text: type).split { !$0.isAlphanumeric }.map(\.lowercasedString))
    if !words.isDisjoint(with: ["image", "text", "document", "pdf", "bittorrent", "flash"]) {
      return nil
    }
    // A video's sound plays, but costs a far larger download.
    if words.contains("video") { return .video }
    if !words.isDisjoint(with: playableSubtypes) { return .playable }
    if words.contains("audio") { return .otherAudio }
    if videoExtensions.contains(fileExtension) { return .video }
    return nonAudioExtensions.contains(fileExtension) ? nil : .unknown
  }
}
