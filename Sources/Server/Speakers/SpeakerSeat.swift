import Audio
import Core
import Crypto
import Transport
import Wire

/// A speaker's membership of one room.
@MainActor
final class SpeakerSeat: Attendee {
  /// snapclient buffers 100 ms of output, and takes a period more to drop what it holds.
  private static let restartDelay = TimeSpan.milliseconds(140)

  let room: LiveRoom
  private let member: MemberID
  private let directory: Directory
  private let wake: () -> Void
  private var cursor: SpeakerCursor

  /// Follow with `leave`. `wake` is called when there may be audio to take.
  init(_ member: MemberID, in room: LiveRoom, directory: Directory, wake: @escaping () -> Void) {
    self.member = member
    self.room = room
    self.directory = directory
    self.wake = wake
    cursor = SpeakerCursor(member: member)
    let seated = directory.changeAccess(durably: false) {
      $0.enter(member, room.id, as: Membership(role: .listener))
    }
    room.join(self, as: seated)
    room.feed.addListener(.pcm)
    room.changeLead { $0.add(Self.restartDelay) }
  }

  func leave() {
    room.changeLead { $0.remove(Self.restartDelay) }
    room.feed.removeListener(.pcm)
    room.leave(self, as: member)
    directory.reception.release(member)
  }

  func takeAudio() -> [SnapcastMessage] {
    let timeline = room.model.playback.timeline
    let source = SpeakerCursor.Source(
      splice: timeline.splice, signal: room.model.signal,
      settings: directory.access.settings(of: member))
    let batch = cursor.take(
      from: room.feed.ring(.pcm, in: timeline.splice), timeline: timeline, source: source,
      now: EventLoop.now)
    return (batch.discards ? [.discard] : [])
      + batch.packets.map { .chunk($0.pcm, heard: $0.instant) }
  }

  func offerState() { wake() }
  func offerAudio() { wake() }
}
