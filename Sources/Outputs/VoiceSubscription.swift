import Core
import Stream

/// An output's hold on a room's talk-over. A voice has no time to wait, so the output is told of
/// all new packets at once.
@MainActor
final class VoiceSubscription: StreamOutput {
  private(set) var subscription: Subscription?
  private let onAudio: () -> Void

  /// Follow with `cancel`.
  init(to stream: RoomStream, codec: Codec, onAudio: @escaping () -> Void) {
    self.onAudio = onAudio
    subscription = stream.subscribe(self, at: RingCursor(codec: codec), delay: .zero)
    if ring != nil { subscription?.waitForAudio() }
  }

  var ring: PacketRing? { subscription?.ring }

  func streamHasAudio() {
    subscription?.waitForAudio()
    onAudio()
  }

  func cancel() { subscription.take()?.cancel() }
}
