import Core
import Rooms
import Stream
import Wire

/// The controller role: a device's buttons. They have a DJ's rights and rates, but reach only the
/// transport, the order of play and the room's volume.
@MainActor
struct SendspinController {
  private let caller: Caller
  private let network: String
  private let dispatcher: IntentDispatcher
  private var volumeBeforeMute = 0.5

  init(member: MemberID, network: String, dispatcher: IntentDispatcher) {
    caller = Caller(member, role: .dj)
    self.network = network
    self.dispatcher = dispatcher
  }

  /// In a follower, the buttons steer the music that the speaker plays, which is the leader's.
  mutating func perform(_ command: SendspinCommand, in room: RoomController, now: ServerInstant) {
    let intents: [Intent]
    switch command {
    case .volume(let volume): return setVolume(volume, of: room)
    case .mute(let mutes):
      let volume = room.model.options.volume
      if volume > 0 { volumeBeforeMute = volume }
      return setVolume(mutes ? 0 : volumeBeforeMute, of: room)
    case .rejoin: intents = []
    case .play: intents = [.play]
    case .pause: intents = [.pause]
    case .stop: intents = room.heard.model.stopIntents(now: now)
    case .next: intents = [.skip(.forward, from: nil)]
    case .previous: intents = [.skip(.backward, from: nil)]
    case .shuffle: intents = [.shuffle]
    case .setRepeat(let mode): intents = [.setRepeat(mode)]
    case .seek(let position): intents = [.seek(to: MediaTime(position))]
    case .seekBy(let offset): intents = [.seekBy(MediaTime(offset))]
    }
    for intent in intents { submit(.playback(intent), to: room.heard) }
  }

  private func setVolume(_ volume: Double, of room: RoomController) {
    var change = OptionsChange()
    change.volume = volume
    submit(.options(change), to: room)
  }

  /// The protocol has no way to tell a device of a refusal.
  private func submit(_ intent: RoomIntent, to room: RoomController) {
    let origin = IntentDispatcher.Origin(room: room, caller: caller, network: network)
    dispatcher.submit(intent, id: nil, from: origin) { _ in }
  }
}
