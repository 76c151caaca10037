import Core
import Crypto
import Rooms
import Runtime
import Stream
import Wire

/// A Sendspin device's roles. It compares the room with what the device was last told, and says the
/// difference. A device with no room has no roles, and so hears and controls nothing.
@MainActor
final class SendspinSession {
  /// What a display shows.
  private struct Shown: Equatable {
    let track: Track?
    let segment: Segment
  }

  let hello: SendspinHello
  private let feed: SpeakerFeed
  private let scheduler: any Scheduler
  private let onChange: () -> Void
  /// Nil for a device that plays no format of ours.
  private var player: SendspinPlayer?
  private let artwork: SendspinArtwork
  private var controller: SendspinController
  private var isAvailable = false
  /// The device has turned to another source. It sits out until it asks, or the room starts again.
  private var hasLeft = false
  private var wasRoomPlaying = false

  private var sentActivation: SendspinMessage?
  private var sentGroup: (room: RoomID?, name: String, isPlaying: Bool)?
  private var sentControls: (volume: Double, repeatMode: RepeatMode, duration: MediaTime)?
  private var shown: Shown?

  /// `onChange` is called when there may be messages to take. Follow with `end`.
  init(
    of member: MemberID, hello: SendspinHello, network: String, output: SendspinOutput,
    onChange: @escaping () -> Void
  ) {
    self.hello = hello
    self.onChange = onChange
    scheduler = output.scheduler
    feed = SpeakerFeed(member, members: output.members, onChange: onChange)
    player = SendspinPlayer(hello: hello, feed: feed, encoders: output.encoders)
    artwork = SendspinArtwork(covers: output.covers, network: network)
    controller = SendspinController(member: member, network: network, dispatcher: output.dispatcher)
  }

  var member: MemberID { feed.member }
  var isStreaming: Bool { player?.isStreaming == true }

  private var roles: [SendspinRole] {
    feed.room == nil ? [] : hello.roles.filter { $0 != .player || player != nil }
  }

  func move(to room: RoomController?) throws(Refusal) {
    try feed.move(to: room)
    hasLeft = false
    onChange()
  }

  func end() { feed.leave() }

  func tick() { feed.tick(now: scheduler.now) }

  /// After a handshake, the device expects to be told its roles again.
  func forgetActivation() { sentActivation = nil }

  func receive(_ request: SendspinRequest) {
    switch request {
    case .state(let state):
      if isAvailable, !state.isAvailable { hasLeft = true }
      isAvailable = state.isAvailable
      if let report = state.player, roles.contains(.player) { player?.receive(report) }
      if let channels = state.channels, roles.contains(.artwork) { artwork.wanted = channels }
    case .leave: hasLeft = true
    case .command(let command):
      guard let room = feed.room, roles.contains(.controller) else { return }
      if command == .rejoin || command == .play { hasLeft = false }
      controller.perform(command, in: room, now: scheduler.now)
    default: return
    }
    onChange()
  }

  func takeMessages() -> [SendspinMessage] {
    let now = scheduler.now
    let timeline = feed.room?.stream.timeline ?? Timeline()
    let isRoomPlaying = timeline.last.isPlaying || timeline.segment(at: now).isPlaying
    if isRoomPlaying, !wasRoomPlaying { hasLeft = false }
    wasRoomPlaying = isRoomPlaying
    let roles = roles
    let takesPart = isAvailable && !hasLeft
    let segment = hasLeft ? Timeline().last : timeline.segment(at: now)
    let track = segment.entry.flatMap { feed.room?.track($0.track) }

    var streams = player?.takeMessages(isActive: !roles.isEmpty, plays: takesPart, now: now) ?? []
    streams += artwork.takeMessages(for: track, isActive: !roles.isEmpty, shows: isAvailable)
    let isPlaying = isStreaming || (isRoomPlaying && !hasLeft)
    let activation = SendspinMessage.activate(roles, isPlaying: isPlaying)
    let news = exchange(&sentActivation, with: activation) == activation ? [] : [activation]
    // A stream starts after the activation that allows it, and ends before one that does not.
    var messages = isPlaying ? news + streams : streams + news
    messages += groupUpdate(isPlaying: isRoomPlaying && !hasLeft)
    messages += displayUpdate(
      roles.contains(.metadata) ? Shown(track: track, segment: segment) : nil)
    messages += controlsUpdate(in: roles.contains(.controller) ? feed.room : nil, track: track)
    return messages
  }

  /// A device that plays no room is in a group of its own.
  private func groupUpdate(isPlaying: Bool) -> [SendspinMessage] {
    let room = hasLeft ? nil : feed.room
    let group = (room: room?.id, name: room?.model.name ?? hello.name, isPlaying: isPlaying)
    if let sentGroup, sentGroup == group { return [] }
    sentGroup = group
    let id = Base64.encodeURL(Digest(of: group.room?.text ?? "speaker \(member.number)").bytes)
    return [.group(id: id, name: group.name, isPlaying: isPlaying)]
  }

  private func displayUpdate(_ new: Shown?) -> [SendspinMessage] {
    guard exchange(&shown, with: new) != new, let new else { return [] }
    return [.metadata(of: new.track, in: new.segment, at: scheduler.now)]
  }

  private func controlsUpdate(in room: RoomController?, track: Track?) -> [SendspinMessage] {
    let old = sentControls.take()
    guard let room else { return [] }
    let new = (
      room.model.options.volume, room.heard.queue.repeatMode, track?.duration ?? .indefinite
    )
    sentControls = new
    if let old, old == new { return [] }
    return [.controller(volume: new.0, repeatMode: new.1, duration: new.2)]
  }
}
