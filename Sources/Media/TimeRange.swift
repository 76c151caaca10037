package import Core

/// The part of a file that is one track.
package struct TimeRange: Equatable, Sendable {
  package static let whole = TimeRange(start: .zero, end: .indefinite)

  package let start: MediaTime
  /// Indefinite for the end of the file.
  package let end: MediaTime

  package init(start: MediaTime, end: MediaTime) {
    self.start = start
    self.end = end
  }

  /// Two ranges that meet in time also meet in frames, at any rate.
  package func frames(at rate: Int) -> Range<Int> {
    let first = Int(min(max(start.ticks(perSecond: Int64(rate)) ?? 0, 0), 1 << 48))
    return first..<max(Int(end.ticks(perSecond: Int64(rate)) ?? .max), first)
  }
}
