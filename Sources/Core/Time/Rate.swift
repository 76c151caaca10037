/// Media time per unit of server time.
package struct Rate: Hashable, Sendable {
  package static let paused = Rate(thousandths: 0)
  package static let normal = Rate(thousandths: 1000)

  package let thousandths: UInt16

  package var factor: Double { Double(thousandths) / 1000 }
}
