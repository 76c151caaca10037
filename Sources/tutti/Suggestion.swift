/// The known name that is most like a mistyped one.
struct Suggestion {
  private static let maxSlips = 3

  private let nearest: String
  /// It is near enough to be what was meant.
  let isClose: Bool
  /// It is so near that nothing else can have been meant.
  let isSlip: Bool

  init(for typed: String, among known: [String]) {
    let given = Self.words(in: typed)
    let scored = known.map { name in
      let words = Self.words(in: name)
      let slips = Array(words.joined()).difference(from: Array(given.joined())).count
      // "cert" for "tls-cert", "data-dir" for "data", and "warn" for "warning".
      let isPart =
        given.allSatisfy { part in words.contains { $0.hasPrefix(part) } }
        || words.allSatisfy(given.contains)
      return (
        name: name, isClose: !given.isEmpty && (slips <= Self.maxSlips || isPart), slips: slips
      )
    }
    let best = scored.min { ($0.isClose ? 0 : 1, $0.slips) < ($1.isClose ? 0 : 1, $1.slips) }
    (nearest, isClose) = (best?.name ?? "", best?.isClose ?? false)
    isSlip = best?.slips ?? .max <= Self.maxSlips
  }

  var advice: String { isClose ? "did you mean \(nearest)?" : "the nearest is \(nearest)" }

  private static func words(in name: String) -> [Substring] {
    let words = name.prefix(100).lowercased().split { "-_".contains($0) }
    return Array(words.drop { $0 == "tutti" })
  }
}
