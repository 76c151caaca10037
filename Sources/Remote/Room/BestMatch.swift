import Wire

/// Picks from a search's results.
enum BestMatch {
  /// The server ranks only by which fields match, so "One" may come after "Someone Else".
  static func of(_ tracks: [JSON], for query: String) -> JSON? {
    let wanted = query.lowercased().split(whereSeparator: \.isWhitespace)
    let exact = tracks.first {
      $0["title"]?.text?.lowercased().split(whereSeparator: \.isWhitespace) == wanted
    }
    return exact ?? tracks.first
  }
}
