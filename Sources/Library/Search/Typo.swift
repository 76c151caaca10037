/// Finds a word that was typed with one mistake: a letter too many, too few or wrong, or two swapped.
struct Typo {
  typealias Text = UnsafeBufferPointer<UInt8>

  /// A shorter word is one mistake away from too many others.
  private static let minLetters = 4
  private static let space = UInt8(ascii: " ")

  /// Without the space in front.
  private let typed: [UInt8]
  /// For each place that the mistake could be in, the trigrams that it would leave intact.
  let survivors: [Trigrams]

  init?(_ word: SearchText) {
    typed = Array(word.bytes.dropFirst())
    guard typed.count(where: { !UTF8.isContinuation($0) && $0 != Self.space }) >= Self.minLetters
    else { return nil }
    let letters = word.bytes.indices.filter { !UTF8.isContinuation(word.bytes[$0]) }
    // A swap spoils two letters.
    survivors = zip(letters.dropFirst(), letters.dropFirst(3) + [word.bytes.count]).map {
      start, end in
      Trigrams(word.bytes[..<start]).union(Trigrams(word.bytes[end...]))
    }
  }

  /// The first word of `text` whose start is one mistake away. `text` is a `SearchText`'s bytes.
  func intendedWord(in text: Text) -> Range<Int>? {
    typed.withUnsafeBufferPointer { typed in
      let first = typed[0]
      let second = typed[Self.letter(after: 0, in: typed)]
      for start in text.indices.dropFirst() where text[start - 1] == Self.space {
        // After one mistake, one of the first two letters is still among the first two.
        let next = min(Self.letter(after: start, in: text), text.count - 1)
        guard
          text[start] == first || text[start] == second || text[next] == first
            || text[next] == second,
          var end = Self.end(of: typed, in: text, from: start)
        else { continue }
        while end < text.count, text[end] != Self.space { end += 1 }
        return start..<end
      }
      return nil
    }
  }

  /// Where the match that begins at `start` ends.
  private static func end(of typed: Text, in text: Text, from start: Int) -> Int? {
    var same = 0
    while same < typed.count, start + same < text.count, typed[same] == text[start + same] {
      same += 1
    }
    guard same < typed.count else { return start + same }
    while same > 0, UTF8.isContinuation(typed[same]) { same -= 1 }

    /// Where `typed[part]` ends in the text, if it stands at `place`.
    func match(_ part: Range<Int>, at place: Int) -> Int? {
      guard place + part.count <= text.count else { return nil }
      for index in part where typed[index] != text[place + index - part.lowerBound] { return nil }
      return place + part.count
    }
    let place = start + same
    let second = letter(after: same, in: typed)
    let rest = second..<typed.count
    if let end = match(rest, at: place) { return end }
    guard place < text.count else { return nil }
    let following = letter(after: place, in: text)
    if let end = match(rest, at: following) ?? match(same..<typed.count, at: following) {
      return end
    }
    guard !rest.isEmpty else { return nil }
    let third = letter(after: second, in: typed)
    return match(second..<third, at: place).flatMap { match(same..<second, at: $0) }
      .flatMap { match(third..<typed.count, at: $0) }
  }

  private static func letter(after index: Int, in text: Text) -> Int {
    var next = index + 1
    while next < text.count, UTF8.isContinuation(text[next]) { next += 1 }
    return next
  }
}
