/// A steady change in a room's loudness. Each output applies it on top of the room's volume, which
/// stays as it is.
package struct Fade: Equatable, Sendable {
  package let start: ServerInstant
  package let end: ServerInstant
  /// The factors on the volume up to `start`, and from `end` on.
  package let from: Double
  package let to: Double

  package func level(at instant: ServerInstant) -> Double {
    guard instant < end else { return to }
    guard instant > start else { return from }
    return from + (to - from) * (instant - start).seconds / (end - start).seconds
  }
}
