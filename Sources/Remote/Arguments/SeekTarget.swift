import Core
import Transport

/// Where `seek` goes, in seconds.
enum SeekTarget: Equatable {
  case position(Double)
  case offset(Double)

  /// Reads `83`, `83.5`, `1:23` or `1:02:03`. A sign in front makes it an offset.
  init?(_ text: String) {
    let sign: Double? = text.hasPrefix("+") ? 1 : text.hasPrefix("-") ? -1 : nil
    let parts = text.dropFirst(sign == nil ? 0 : 1)
      .split(separator: ":", omittingEmptySubsequences: false)
    guard parts.count <= 3 else { return nil }
    var seconds = 0.0
    for (index, part) in parts.enumerated() {
      // `Double` alone would also take "nan", "1e3" and "0x10".
      let runs = part.split(separator: ".", omittingEmptySubsequences: false)
      guard runs.count <= (index == parts.count - 1 ? 2 : 1),
        runs.allSatisfy({ !$0.isEmpty && $0.utf8.allSatisfy(\.isDigit) }),
        let value = Double(part), index == 0 || value < 60
      else { return nil }
      seconds = seconds * 60 + value
    }
    guard seconds.isFinite else { return nil }
    self = sign.map { .offset($0 * seconds) } ?? .position(seconds)
  }
}
