// Time arithmetic saturates on overflow, because a trap would end every room.
extension Int64 {
  func saturatingSum(_ other: Int64) -> Int64 {
    Int64(clamping: Int128(self) + Int128(other))
  }

  func saturatingDifference(_ other: Int64) -> Int64 {
    Int64(clamping: Int128(self) - Int128(other))
  }

  /// `self * numerator / denominator`, rounded to nearest. `denominator` is positive.
  func scaled(by numerator: Int64, over denominator: Int64) -> Int64 {
    let product = Int128(self) * Int128(numerator)
    let half = Int128(denominator / 2) * product.signum()
    return Int64(clamping: (product + half) / Int128(denominator))
  }
}
