import Core
import Rooms
import Stream

/// A Snapcast or Sendspin speaker's membership of a room, and the audio and volume that it gets there.
@MainActor
final class SpeakerFeed: RoomClient, StreamOutput {
  let member: MemberID
  private(set) var room: RoomController?
  private let members: Members
  private let onChange: () -> Void
  private var cursor: SpeakerCursor
  /// The notice that the speaker needs of a splice. Nil while it takes no audio.
  private var notice: TimeSpan?
  private var subscription: Subscription?
  private var voice: VoiceSubscription?
  private var reportedVolume: Double?

  /// `onChange` is called when the room has changed, or may have audio to take. End with `leave`.
  init(_ member: MemberID, members: Members, onChange: @escaping () -> Void) {
    self.member = member
    self.members = members
    self.onChange = onChange
    cursor = SpeakerCursor(member: member)
  }

  var hasEverJoined: Bool { !members.access.rooms(of: member).isEmpty }
  var settings: DeviceSettings { members.access.settings(of: member) }

  /// From 0 to 1: the speaker's own volume, under the room's volume and its fade.
  func volume(at now: ServerInstant) -> Double {
    settings.volume * roomVolume * (room?.fade?.level(at: now) ?? 1)
  }

  func move(to new: RoomController?) throws(Refusal) {
    guard new !== room else { return }
    try new?.model.roster.checkSpace()
    leave()
    guard let new else { return }
    room = new
    subscribe()
    new.join(self, as: members.admitSpeaker(member, to: new).member)
  }

  func leave() {
    let old = room.take()
    subscribe()
    old?.leave(self, as: member)
  }

  /// Starts to take audio, or with nil stops.
  func listen(withNotice new: TimeSpan?) {
    let old = exchange(&notice, with: new)
    if let new, old != nil { subscription?.setDelay(new) } else if old != new { subscribe() }
  }

  /// The next batch starts over.
  func invalidate() { cursor.invalidate() }

  func takeAudio(
    pace: SpeakerCursor.Pace, gain: Double = 1, limit: Int = SpeakerCursor.batchPackets,
    now: ServerInstant
  ) -> SpeakerCursor.Batch {
    guard let room, let subscription else { return SpeakerCursor.Batch() }
    let settings = settings
    let inputs = SpeakerCursor.Inputs(
      splice: subscription.timeline.splice, signal: room.model.signal, delay: settings.delay,
      channel: settings.channel, talkOver: room.talkOver, gain: gain)
    // Live sound cannot wait for the next tick.
    if room.stream.isSourceBehind { subscription.waitForAudio() }
    return cursor.take(
      from: subscription.ring, voice: voice?.ring, timeline: subscription.timeline, inputs: inputs,
      pace: pace, limit: limit, now: now)
  }

  /// Notes a volume that was set on the speaker itself. It counts from the next `tick`, as each change
  /// goes to the disk and to the whole room.
  func report(volume: Double) { reportedVolume = volume }

  var hasUnappliedVolume: Bool { reportedVolume != nil }

  func tick(now: ServerInstant) {
    // In a fade, a speaker that rounds the volume would otherwise be left turned down.
    let isFading = room?.fade?.level(at: now) ?? 1 < 1
    guard let volume = reportedVolume.take(), roomVolume > 0, !isFading else { return }
    members.changeProfile(of: member) { $0.settings.volume = min(volume / roomVolume, 1) }
  }

  func receive(_ notice: RoomNotice) {
    if case .stateChanged = notice { onChange() }
  }

  func streamHasAudio() { onChange() }

  private var roomVolume: Double { room?.model.options.volume ?? 1 }

  private func subscribe() {
    subscription.take()?.cancel()
    voice.take()?.cancel()
    cursor.invalidate()
    guard let room, let notice else { return }
    subscription = room.stream.subscribe(self, at: RingCursor(codec: .pcm), delay: notice)
    voice = VoiceSubscription(to: room.voice, codec: .pcm, onAudio: onChange)
  }
}
