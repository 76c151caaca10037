/// A Bloom filter of a text's runs of three bytes. It says in a few instructions that a text cannot hold
/// a word, which spares a search from reading most texts.
struct Trigrams {
  private var bits = SIMD8<UInt64>.zero

  init(_ bytes: some Sequence<UInt8>) {
    var run: UInt32 = 0
    for (index, byte) in bytes.enumerated() {
      run = (run << 8 | UInt32(byte)) & 0xFF_FFFF
      guard index >= 2 else { continue }
      // Multiplying by this odd number mixes the run into the top 9 bits, which pick one of the 512.
      let bit = Int((run &* 0x9E37_79B1) >> 23)
      bits[bit / 64] |= 1 << (bit % 64)
    }
  }

  init(of words: [SearchText]) {
    self = words.reduce(Trigrams([])) { $0.union(Trigrams($1.bytes)) }
  }

  func mayHold(_ word: Trigrams) -> Bool { bits & word.bits == word.bits }

  func union(_ other: Trigrams) -> Trigrams {
    var both = self
    both.bits |= other.bits
    return both
  }
}
