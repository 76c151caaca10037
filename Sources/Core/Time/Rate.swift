/// Media time per unit of server time.
package struct Rate: Hashable, Sendable {
  package static let paused = Rate(thousandths: 0)
  package static let normal = Rate(thousandths: 1000)

  package let thousandths: UInt16

  /// A playback speed from 0.5 to 2, rounded to a thousandth. Nil outside that range.
  package static func speed(_ factor: Double) -> Rate? {
    (0.5...2).contains(factor) ? Rate(thousandths: UInt16((factor * 1000).rounded())) : nil
  }

  package var factor: Double { Double(thousandths) / 1000 }
}
