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

  /// The most episodes that have left the feed to search for a GUID, the newest first.
  private static let maxDeparted = 200

  /// An item, and the keys that it may take.
  private struct Claim {
    let index: Int
    let item: FeedItem
    /// The GUID, or else what stands in for one.
    let name: String
    /// From the name alone; with the title and date too; and with the audio's address as well.
    var keys: [String]
    /// The first of `keys`, before an earlier GUID's key takes its place.
    let plainKey: String

    init(_ item: FeedItem, at index: Int) {
      let file = item.audio.map(identity) ?? ""
      self.index = index
      self.item = item
      name = [item.key, file].first { !$0.isEmpty } ?? label(of: item)
      let labelled = "\(name)\n\(label(of: item))"
      keys = [name, labelled, "\(labelled)\n\(file)"].map(digest)
      plainKey = keys[0]
    }
  }

  /// On entry, each item's key is its GUID or empty. Items may share a GUID. So an item that is `known`
  /// keeps its key, and a new one takes the first that no episode has had, the oldest item choosing
  /// first. Exact duplicates are dropped.
  static func assign(to items: [FeedItem], known: [String: FeedItem]) -> [FeedItem] {
    var claims = distinctClaims(of: items)
    let aliased = Dictionary(known.values.map { ($0.alias, $0.key) }, uniquingKeysWith: min)
    for index in claims.indices {
      claims[index].keys[0] = aliased[claims[index].plainKey] ?? claims[index].plainKey
    }
    var keys: [Int: String] = [:]
    var taken: Set<String> = []
    func grant(_ choose: (Claim) -> String?) {
      for claim in claims where keys[claim.index] == nil {
        guard let key = choose(claim) else { continue }
        keys[claim.index] = key
        taken.insert(key)
      }
    }

    for needed in [3, 2] {
      grant { claim in
        claim.keys.first { key in
          // A daily bulletin may keep its title and its audio's address, so the date must agree.
          !taken.contains(key) && known[key]?.published == claim.item.published
            && likeness(of: claim.item, to: known[key]) >= needed
        }
      }
    }
    // A GUID that has only ever had one item identifies it, however much the item was edited. That
    // proves nothing in a feed that lists a single item, which may always have the same GUID.
    let uses = Dictionary(grouping: claims, by: { $0.keys[0] })
    let departed = known.values.filter { !taken.contains($0.key) && uses[$0.key] == nil }
      .sorted { $0.published ?? .min > $1.published ?? .min }.prefix(maxDeparted)
    grant { claim in
      let key = claim.keys[0]
      guard let old = known[key], !taken.contains(key), uses[key]?.count == 1,
        claims.count > 1 || likeness(of: claim.item, to: old) > 0
      else { return nil }
      let wasShared = departed.contains { $0.key == digest("\(claim.name)\n\(label(of: $0))") }
      return wasShared ? nil : key
    }
    let unmatched = claims.filter { keys[$0.index] == nil }
    let moved = MovedEpisodes.matches(
      for: unmatched.map(\.item), among: known.values.filter { !taken.contains($0.key) })
    let movedKeys = Dictionary(uniqueKeysWithValues: moved.map { (unmatched[$0].index, $1) })
    grant { movedKeys[$0.index] }
    grant { claim in claim.keys.first { !taken.contains($0) && known[$0] == nil } }

    let plainKeys = Dictionary(uniqueKeysWithValues: claims.map { ($0.index, $0.plainKey) })
    return items.indices.compactMap { index in
      guard let key = keys[index] else { return nil }
      var item = items[index]
      item.key = key
      item.alias = movedKeys[index] == nil ? known[key]?.alias : plainKeys[index]
      return item
    }
  }

  /// Oldest first.
  private static func distinctClaims(of items: [FeedItem]) -> [Claim] {
    let oldestFirst = items.indices.sorted {
      (items[$0].published ?? .min, $1) < (items[$1].published ?? .min, $0)
    }
    var seen: Set<String> = []
    return oldestFirst.map { Claim(items[$0], at: $0) }.filter { seen.insert($0.keys[2]).inserted }
  }

  /// In how many of title, date and audio two items agree.
  private static func likeness(of item: FeedItem, to other: FeedItem?) -> Int {
    guard let other else { return 0 }
    return [
      item.title == other.title, item.published != nil && item.published == other.published,
      item.audio == other.audio || item.audio.map(identity) == other.audio.map(identity),
    ].count { $0 }
  }

  private static func label(of item: FeedItem) -> String {
    "\(item.title)\n\(item.published?.description ?? "")"
  }

  /// An address without its scheme, its analytics redirect prefixes and its tracking parameters.
  static func identity(of address: String) -> String {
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
