/// Sorts names as a file manager does: letter case is ignored, and "2" comes before "10".
struct NaturalOrder: Comparable {
  private let key: [UInt8]
  private let name: String

  init(_ name: String) {
    var key: [UInt8] = []
    var rest = Array(name.lowercased().utf8)[...]
    while let first = rest.first {
      let digits = rest.prefix { (UInt8(ascii: "0")...UInt8(ascii: "9")).contains($0) }
      rest = rest.dropFirst(max(digits.count, 1))
      if digits.isEmpty {
        // The separator sorts lowest of all, so that a folder's tracks stay together.
        key.append(first == UInt8(ascii: "/") ? 0 : first)
        continue
      }
      // With its length in front, a number sorts by value as bytes.
      let number = digits.drop { $0 == UInt8(ascii: "0") }
      key += [UInt8(ascii: "0"), UInt8(clamping: number.count)] + number
    }
    // Copying the key drops the array's spare capacity.
    self.key = key.map(\.self)
    self.name = name
  }

  static func < (left: NaturalOrder, right: NaturalOrder) -> Bool {
    left.key == right.key
      ? left.name.utf8.lexicographicallyPrecedes(right.name.utf8)
      : left.key.lexicographicallyPrecedes(right.key)
  }
}
