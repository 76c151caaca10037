import Addresses
import Core

/// Gives episodes stable keys, so that resume points and played marks survive a refresh. Keys are
/// stored, so a change to how they are made loses those points and marks.
enum EpisodeKeys {
  /// The only parameters that matter once the path names an audio file.
  private static let identifyingParameters: Set = ["id", "file", "episode", "ep"]
  private static let trackingParameters: Set = [
    "utm", "aw", "awcollectionid", "awepisodeid", "updated", "source", "src", "ref", "from", "t",
    "ts", "token", "expires", "signature", "sig", "aid", "sid", "session", "cb", "dest",
  ]

  /// On entry, each item's key is its GUID or empty. If items share a GUID, the oldest keeps it, so
  /// that a new item changes no existing key. Exact duplicates are dropped.
  static func assign(to items: [FeedItem]) -> [FeedItem] {
    var items = items
    var taken: Set<String> = []
    var seen: Set<String> = []
    var dropped: Set<Int> = []
    let oldestFirst = items.indices.sorted {
      (items[$0].published ?? .min, $1) < (items[$1].published ?? .min, $0)
    }
    for index in oldestFirst {
      let item = items[index]
      let file = item.audio.map(identity) ?? ""
      let label = "\(item.title)\n\(item.published?.description ?? "")"
      let name = [item.key, file].first { !$0.isEmpty } ?? label
      let candidates = [name, "\(name)\n\(label)", "\(name)\n\(label)\n\(file)"]
      let isDuplicate = seen.contains(candidates[2])
      seen.insert(candidates[2])
      if !isDuplicate, let key = candidates.lazy.map(digest).first(where: { !taken.contains($0) }) {
        taken.insert(key)
        items[index].key = key
      } else {
        dropped.insert(index)
      }
    }
    return items.indices.filter { !dropped.contains($0) }.map { items[$0] }
  }

  /// An address without its scheme, its analytics redirect prefixes and its tracking parameters.
  private static func identity(of address: String) -> String {
    guard let url = HTTPURL(address.utf8) else { return address }
    var segments = [Bytes(text: url.lowercasedHost)] + Bytes(text: url.path).split { $0 == "/" }
    segments.removeFirst(segments.dropLast().lastIndex(where: looksLikeHost) ?? 0)
    let namesFile = Enclosure.playableExtensions.contains(url.fileExtension)
    let parameters = Bytes(text: url.query ?? "").split { $0 == "&" }.filter { parameter in
      let name = parameter.prefix(while: \.isAlphanumeric).lowercasedString
      if name.hasPrefix("http") { return true }
      return namesFile ? identifyingParameters.contains(name) : !trackingParameters.contains(name)
    }
    return (segments + parameters).map(\.string).joined(separator: "/")
  }

  private static func looksLikeHost(_ segment: Bytes) -> Bool {
    let labels = segment.split { $0 == "." }
    return labels.count > 1 && labels.last?.allSatisfy(\.isLetter) == true
  }

  /// FNV-1a. A feed could make two keys collide, but that harms only its own episodes.
  private static func digest(_ text: String) -> String {
    let hash = text.utf8.reduce(0xCBF2_9CE4_8422_2325 as UInt64) {
      ($0 ^ UInt64($1)) &* 0x100_0000_01B3
    }
    return String(hash, radix: 16)
  }
}
