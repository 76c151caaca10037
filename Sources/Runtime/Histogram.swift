package import Core

/// Counts spans of time by their size, for the metrics.
package struct Histogram {
  /// The buckets' upper bounds, in seconds.
  package static let bounds = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10]

  /// How many spans were within each bound.
  package private(set) var counts = bounds.map { _ in 0 }
  package private(set) var count = 0
  package private(set) var sum = TimeSpan.zero

  package init() {}

  package mutating func add(_ span: TimeSpan) {
    count += 1
    sum = sum + span
    for (index, bound) in Self.bounds.enumerated() where span.seconds <= bound {
      counts[index] += 1
    }
  }
}
