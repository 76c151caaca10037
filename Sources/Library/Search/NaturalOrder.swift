/// Sorts names as a file manager does: letter case is ignored, and "2" comes before "10".
struct NaturalOrder: Comparable {
  private var key: [UInt8] = []

  init(_ name: String) {
    var rest = Array(name.lowercased().utf8)[...]
    while let first = rest.first {
      let digits = rest.prefix { (UInt8(ascii: "0")...UInt8(ascii: "9")).contains($0) }
      rest = rest.dropFirst(max(digits.count, 1))
      let number = digits.drop { $0 == UInt8(ascii: "0") }
      // With its length in front, a number sorts by value as bytes.
      key += digits.isEmpty ? [first] : [UInt8(ascii: "0"), UInt8(clamping: number.count)] + number
    }
    key += [0] + name.utf8
  }

  static func < (left: NaturalOrder, right: NaturalOrder) -> Bool {
    left.key.lexicographicallyPrecedes(right.key)
  }
}
