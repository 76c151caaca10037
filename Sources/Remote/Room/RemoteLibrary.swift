import Core
import Transport
import Wire

/// Searches and lists a server's library, over HTTP.
struct RemoteLibrary {
  /// The server's largest page.
  private static let pageSize = 500
  private static let searchKinds = [
    "artists", "albums", "tracks", "playlists", "podcasts", "stations",
  ]

  /// A track, or a collection with its tracks.
  struct Match {
    let kind: Wanted.Kind
    let item: JSON
    let tracks: [JSON]

    var text: String {
      kind.isCollection
        ? DisplayText.collection(item, count: tracks.count) : DisplayText.track(item)
    }
  }

  let api: API

  func search(_ query: String) throws(RemoteError) -> Report {
    let found = try results(for: query)
    let top = found["top"]?.text
    var lines: [String] = []
    for kind in Self.searchKinds.filter({ $0 == top }) + Self.searchKinds.filter({ $0 != top }) {
      let items = found[kind]?["items"]?.elements ?? []
      guard !items.isEmpty else { continue }
      let more = (found[kind]?["total"]?.count ?? 0) - items.count
      lines.append(kind.prefix(1).uppercased() + kind.dropFirst())
      lines += items.map {
        "  " + ($0["name"] == nil ? DisplayText.track($0) : DisplayText.collection($0))
      }
      if more > 0 { lines.append("  and \(more) more") }
    }
    guard !lines.isEmpty else { throw try noMatch(query) }
    if let meant = found["query"]?.line(), meant != query.plainLine(limit: 200) {
      lines.insert("Results for \(meant.quoted)", at: 0)
    }
    return Report(lines: lines, json: found)
  }

  func list(_ kind: Wanted.Kind, query: String) throws(RemoteError) -> Report {
    let items =
      query.isEmpty
      ? try everything(kind.rawValue, at: "/api/\(kind.rawValue)?")
      : try results(for: query, limit: 100)[kind.rawValue]?["items"]?.elements ?? []
    if items.isEmpty, !query.isEmpty { throw try noMatch(query) }
    let lines = items.map { DisplayText.collection($0) }
    return Report(
      lines: lines.isEmpty ? ["There are no \(kind.rawValue)."] : lines,
      json: [kind.rawValue: .array(items)])
  }

  func bestMatch(for wanted: Wanted) throws(RemoteError) -> Match {
    let found = try results(for: wanted.query, limit: 1)
    let top = found["top"]?.text.flatMap(Wanted.Kind.init(rawValue:))
    let kinds = wanted.kind.map { [$0] } ?? [top].compactMap(\.self) + Wanted.Kind.allCases
    for kind in kinds {
      guard let item = found[kind.rawValue]?["items"]?.elements?.first,
        let id = item["id"]?.text?.percentEscaped
      else { continue }
      let path = kind == .playlist ? "/api/playlists/\(id)?" : "/api/tracks?\(kind.noun)=\(id)&"
      let ids = (kind.isCollection ? try everything("tracks", at: path) : [item]).compactMap {
        $0["id"]
      }
      guard !ids.isEmpty else {
        throw RemoteError(
          code: "no_match", message: "\(DisplayText.collection(item, count: 0)) is empty.")
      }
      return Match(kind: kind, item: item, tracks: wanted.isShuffled ? ids.shuffled() : ids)
    }
    throw try noMatch(wanted.query)
  }

  func results(for query: String, limit: Int = 10) throws(RemoteError) -> JSON {
    try api.call("/api/search?limit=\(limit)&q=\(query.percentEscaped)")
  }

  /// All pages of a list. `path` ends where a parameter can follow.
  private func everything(_ name: String, at path: String) throws(RemoteError) -> [JSON] {
    var items: [JSON] = []
    while items.count < Limits().tracks {
      let page = try api.call("\(path)limit=\(Self.pageSize)&offset=\(items.count)")[name]?.elements
      items += page ?? []
      if page?.count != Self.pageSize { break }
    }
    return items
  }

  func noMatch(_ query: String) throws(RemoteError) -> RemoteError {
    let isScanning = try api.call("/api/library")["scanning"]?.flag == true
    let caveat = isScanning ? " The library is still being scanned." : ""
    return RemoteError(code: "no_match", message: "Nothing matches \(query.quoted).\(caveat)")
  }
}
