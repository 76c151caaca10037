import CUtf8proc

/// Many search texts in one block of memory. Scanning one block is far quicker than visiting
/// separate arrays.
struct TextIndex {
  private var bytes: [UInt8] = []
  private var spans: [(start: Int, headLength: Int, length: Int)] = []

  /// Adds a text and returns its index. A match in `head` ranks above a match in `rest`.
  mutating func append(head: SearchText, rest: SearchText) -> Int {
    spans.append((bytes.count, head.bytes.count, head.bytes.count + rest.bytes.count))
    bytes += head.bytes
    bytes += rest.bytes
    return spans.count - 1
  }

  /// A new index with only the texts at `places`, in that order.
  func rearranged(_ places: [Int]) -> TextIndex {
    var result = TextIndex()
    result.bytes.reserveCapacity(bytes.count)
    result.spans = places.map { place in
      let (start, headLength, length) = spans[place]
      result.bytes += bytes[start..<start + length]
      return (result.bytes.count - length, headLength, length)
    }
    return result
  }

  /// The `places` whose texts match all the words, the better matches first.
  func find(_ words: [SearchText], among places: [Int]) -> [Int] {
    guard words.allSatisfy(\.isWord) else { return [] }
    var best = places
    var rest: [Int] = []
    bytes.withUnsafeBytes { text in
      guard let base = text.baseAddress else { return }
      for word in words {
        word.bytes.withUnsafeBytes { word in
          guard let needle = word.baseAddress else { return }
          /// Where the word's first match ends.
          func end(in place: Int) -> Int? {
            let start = base + spans[place].start
            return memmem(start, spans[place].length, needle, word.count).map {
              UnsafeRawPointer($0) - start + word.count
            }
          }
          rest.removeAll { end(in: $0) == nil }
          best.removeAll { place in
            guard let end = end(in: place) else { return true }
            if end > spans[place].headLength { rest.append(place) }
            return end > spans[place].headLength
          }
        }
      }
    }
    // Each word appended its own run to `rest`, so with several words the order must be restored.
    guard words.count > 1 else { return best + rest }
    var isInRest = [Bool](repeating: false, count: spans.count)
    for place in rest { isInRest[place] = true }
    return best + places.filter { isInRest[$0] }
  }
}
