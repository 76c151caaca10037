/// How a room's stream travels to a listener.
package enum Codec: String, CaseIterable, Sendable {
  case pcm
  case opus
  /// Opus at a lower rate, for a slow link.
  case opusLow = "opus-low"
}
