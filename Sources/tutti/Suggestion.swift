/// The known name that is most like a mistyped one.
struct Suggestion {
  private static let maxEdits = 3

  private let nearest: String
  /// The name is similar enough to ask "did you mean".
  let isClose: Bool
  /// At most `maxEdits` letters differ, so the name was surely meant.
  let isTypo: Bool

  init(for typed: String, among known: [String]) {
    let given = Self.words(in: typed)
    let scored = known.map { name in
      let words = Self.words(in: name)
      let edits = Array(words.joined()).difference(from: Array(given.joined())).count
      // "cert" for "tls-cert", "data-dir" for "data", and "warn" for "warning".
      let isPart =
        given.allSatisfy { part in words.contains { $0.hasPrefix(part) } }
        || words.allSatisfy(given.contains)
      return (
        name: name, isClose: !given.isEmpty && (edits <= Self.maxEdits || isPart), edits: edits
      )
    }
    let best = scored.min { ($0.isClose ? 0 : 1, $0.edits) < ($1.isClose ? 0 : 1, $1.edits) }
    nearest = best?.name ?? ""
    isClose = best?.isClose ?? false
    isTypo = best?.edits ?? .max <= Self.maxEdits
  }

  var advice: String { isClose ? "did you mean \(nearest)?" : "the nearest is \(nearest)" }

  private static func words(in name: String) -> [Substring] {
    let words = name.prefix(100).lowercased().split { "-_".contains($0) }
    return Array(words.drop { $0 == "tutti" })
  }
}
