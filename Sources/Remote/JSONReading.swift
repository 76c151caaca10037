import Core
import Wire

/// Lenient readers: a field that a server lacks, or gives in another form, is simply absent.
extension JSON {
  init?(fromServer bytes: [UInt8]) {
    guard let json = try? JSON(parsing: bytes, depthLimit: Limits().jsonDepth) else { return nil }
    self = json
  }

  var text: String? { if case .string(let text) = self { text } else { nil } }

  var flag: Bool? { if case .bool(let flag) = self { flag } else { nil } }

  var elements: [JSON]? { if case .array(let elements) = self { elements } else { nil } }

  /// Always finite.
  var number: Double? {
    if case .number(let number) = self, number.isFinite { number } else { nil }
  }

  /// Never negative, and small enough to add to.
  var count: Int? { number.flatMap { UInt32(exactly: $0) }.map(Int.init) }

  /// The text as one line that is safe for a terminal. Nil if that is empty.
  func line(limit: Int = 200) -> String? {
    text.map { $0.plainLine(limit: limit) }.flatMap { $0.isEmpty ? nil : $0 }
  }
}
