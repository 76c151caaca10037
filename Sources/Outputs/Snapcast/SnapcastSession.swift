import Core
import Rooms
import Stream
import Wire

/// A speaker's time in one room.
@MainActor
final class SnapcastSession: RoomClient, StreamOutput {
  /// snapclient buffers 100 ms of output, and takes a period more to drop what it holds.
  private static let restartDelay = TimeSpan.milliseconds(140)

  let room: RoomController
  private let member: MemberID
  private let onChange: () -> Void
  private var cursor: SnapcastCursor
  private var subscription: Subscription?
  private var voice: VoiceSubscription?

  /// `onChange` is called when there may be audio to take. Follow with `end`.
  init(_ member: Member, in room: RoomController, onChange: @escaping () -> Void) {
    self.member = member.id
    self.room = room
    self.onChange = onChange
    cursor = SnapcastCursor(member: member.id)
    room.join(self, as: member)
    subscription = room.stream.subscribe(
      self, at: RingCursor(codec: .pcm), delay: Self.restartDelay)
    voice = VoiceSubscription(to: room.voice, codec: .pcm, onAudio: onChange)
  }

  func end() {
    subscription?.cancel()
    voice?.cancel()
    room.leave(self, as: member)
  }

  func takeAudio(settings: DeviceSettings, now: ServerInstant) -> [SnapcastMessage] {
    guard let subscription else { return [] }
    let inputs = SnapcastCursor.Inputs(
      splice: subscription.timeline.splice, signal: room.model.signal, delay: settings.delay,
      channel: settings.channel, talkOver: room.talkOver)
    let batch = cursor.take(
      from: subscription.ring, voice: voice?.ring, timeline: subscription.timeline, inputs: inputs,
      now: now)
    // Live sound cannot wait for the next tick.
    if room.stream.isSourceBehind { subscription.waitForAudio() }
    return (batch.discards ? [.discard] : [])
      + batch.packets.map { .chunk($0.pcm, heard: $0.instant) }
  }

  func receive(_ notice: RoomNotice) {
    if case .stateChanged = notice { onChange() }
  }

  func streamHasAudio() { onChange() }
}
