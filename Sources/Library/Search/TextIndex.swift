import CUtf8proc

/// Many search texts in one block of memory. Scanning one block is far quicker than visiting
/// separate arrays.
struct TextIndex {
  /// A correction is chosen from this many of the texts that fit.
  private static let maxTextsCompared = 500

  private var bytes: [UInt8] = []
  private var spans: [(start: Int, nameLength: Int, headLength: Int, length: Int)] = []
  private var trigrams: [Trigrams] = []

  /// Adds a text and returns its index. `name` and `credits` are its head, in which a match ranks above
  /// a match in `rest`.
  mutating func append(name: SearchText, credits: SearchText, rest: SearchText) -> Int {
    let headLength = name.bytes.count + credits.bytes.count
    spans.append((bytes.count, name.bytes.count, headLength, headLength + rest.bytes.count))
    bytes += name.bytes
    bytes += credits.bytes
    bytes += rest.bytes
    trigrams.append(Trigrams(bytes.suffix(headLength + rest.bytes.count)))
    return spans.count - 1
  }

  /// A new index with only the texts at `places`, in that order.
  func rearranged(_ places: [Int]) -> TextIndex {
    var result = TextIndex()
    result.bytes.reserveCapacity(bytes.count)
    result.trigrams = places.map { trigrams[$0] }
    result.spans = places.map { place in
      var span = spans[place]
      result.bytes += bytes[span.start..<span.start + span.length]
      span.start = result.bytes.count - span.length
      return span
    }
    return result
  }

  func isNamed(_ name: SearchText, at place: Int) -> Bool {
    let span = spans[place]
    return span.nameLength == name.bytes.count
      && bytes[span.start..<span.start + span.nameLength].elementsEqual(name.bytes)
  }

  /// What was probably meant by words that match no text. Each word may have one mistake. The fewest
  /// mistakes win, and then the reading that most texts share.
  func correction(of words: [SearchText]) -> String? {
    let typos = words.map(Typo.init)
    guard typos.contains(where: { $0 != nil }) else { return nil }
    var candidates = Array(spans.indices)
    for (word, typo) in zip(words, typos) {
      let readings = typo?.survivors ?? [Trigrams(word.bytes)]
      candidates.removeAll { !readings.contains(where: trigrams[$0].mayHold) }
    }
    // The longest word is likely to rule a text out soonest.
    let order = words.indices.sorted { words[$0].bytes.count > words[$1].bytes.count }
    var votes: [[[UInt8]]: Int] = [:]
    var fewestMistakes = Int.max
    var compared = 0
    var intended = [Range<Int>?](repeating: nil, count: words.count)
    bytes.withUnsafeBufferPointer { all in
      for place in candidates where compared < Self.maxTextsCompared {
        let span = spans[place]
        let text = Typo.Text(rebasing: all[span.start..<span.start + span.length])
        let fits = order.allSatisfy { index in
          intended[index] = nil
          let word = words[index].bytes
          guard let base = text.baseAddress else { return false }
          if memmem(base, text.count, word, word.count) != nil { return true }
          intended[index] = typos[index]?.intendedWord(in: text)
          return intended[index] != nil
        }
        guard fits else { continue }
        let mistakes = intended.count { $0 != nil }
        guard mistakes <= fewestMistakes else { continue }
        if mistakes < fewestMistakes { votes = [:] }
        fewestMistakes = mistakes
        compared += 1
        let reading = zip(words, intended).map { word, range in
          range.map { Array(text[$0]) } ?? Array(word.bytes.dropFirst())
        }
        votes[reading, default: 0] += 1
      }
    }
    let readings = votes.map { words, count in
      (count, words.map { String(decoding: $0, as: UTF8.self) }.joined(separator: " "))
    }
    return readings.max(by: <)?.1
  }

  /// The `places` whose texts match all the words, the better matches first.
  func find(_ words: [SearchText], among places: [Int]) -> [Int] {
    guard words.allSatisfy(\.isWord) else { return [] }
    let needed = Trigrams(of: words)
    var best = places.filter { trigrams[$0].mayHold(needed) }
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
