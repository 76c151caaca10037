/// The encoding in which a room's stream is sent to a listener.
package enum Codec: String, CaseIterable, Sendable {
  case pcm
  case opus
  /// Opus at a lower rate, for a slow link.
  case opusLow = "opus-low"
}
