/// What someone has typed into a search.
struct SearchQuery {
  /// How well a name fits a query. The best is first.
  enum Fit: Comparable {
    case exact, prefix, words, elsewhere
  }

  let words: [SearchText]
  let whole: SearchText
  /// "Reeds" names "The Reeds" exactly too.
  let withArticle: SearchText

  init(_ text: String) {
    words = SearchText.words(of: text)
    whole = SearchText(text)
    withArticle = SearchText(["the", text])
  }

  func fit(of name: SearchText) -> Fit {
    if name == whole || name == withArticle { return .exact }
    if name.bytes.starts(with: whole.bytes) { return .prefix }
    return name.matches(words) ? .words : .elsewhere
  }

  /// Sorts matches by the fit of their names. Equal ones keep the order that they came in.
  func ranked<Match>(_ matches: [Match], by name: (Match) -> SearchText) -> [Match] {
    guard !words.isEmpty else { return matches }
    return matches.map { (fit(of: name($0)), $0) }.sorted { $0.0 < $1.0 }.map(\.1)
  }
}
