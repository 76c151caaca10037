/// A reading of the server's monotonic clock, which starts at zero with the process.
package struct ServerInstant: Hashable, Comparable, Sendable {
  package static let origin = ServerInstant(sinceOrigin: .zero)

  package let sinceOrigin: TimeSpan

  package init(sinceOrigin: TimeSpan) {
    self.sinceOrigin = sinceOrigin
  }

  package var seconds: Double { sinceOrigin.seconds }

  package static func < (left: ServerInstant, right: ServerInstant) -> Bool {
    left.sinceOrigin < right.sinceOrigin
  }

  package static func + (instant: ServerInstant, span: TimeSpan) -> ServerInstant {
    ServerInstant(sinceOrigin: instant.sinceOrigin + span)
  }

  package static func - (instant: ServerInstant, span: TimeSpan) -> ServerInstant {
    ServerInstant(sinceOrigin: instant.sinceOrigin - span)
  }

  package static func - (later: ServerInstant, earlier: ServerInstant) -> TimeSpan {
    later.sinceOrigin - earlier.sinceOrigin
  }
}
