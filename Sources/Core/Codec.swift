/// How a room's stream travels to a listener.
package enum Codec: String, CaseIterable, Sendable {
  case pcm
  case opus
}
