import Core

struct Histogram {
  /// In seconds.
  static let bounds = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10]

  /// How many were within each bound.
  private(set) var counts = bounds.map { _ in 0 }
  private(set) var count = 0
  private(set) var sum = TimeSpan.zero

  mutating func add(_ span: TimeSpan) {
    (count, sum) = (count + 1, sum + span)
    for (index, bound) in Self.bounds.enumerated() where span.seconds <= bound {
      counts[index] += 1
    }
  }
}
