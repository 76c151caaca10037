import Core
import Transport
import Wire

/// One Snapcast client's connection: its handshake, its clock probes and its place in a room.
@MainActor
final class SpeakerConnection {
  /// A client probes the clock every second.
  private static let quietBeforeDrop = TimeSpan.seconds(15)
  private static let maxReplies = 64

  private let peer: String
  /// Nil until the hello.
  private(set) var member: MemberID?
  private let stream: TCPStream
  private unowned let speakers: Speakers
  private var reader: SnapcastReader
  private var replies: [SnapcastMessage] = []
  private var deadline: ServerInstant
  private var writer = SnapcastWriter()
  private var seat: SpeakerSeat?
  /// Applied at the next tick, as each change goes to the disk and to the whole room.
  private var reportedVolume: Double?

  init(stream: TCPStream, peer: String, speakers: Speakers) {
    self.stream = stream
    self.peer = peer
    self.speakers = speakers
    reader = SnapcastReader(limits: speakers.directory.limits)
    deadline = EventLoop.now + .seconds(speakers.directory.limits.handshakeSeconds)
    stream.onData = { [unowned self] in receive($0) }
    stream.onDrained = { [unowned self] in write() }
    stream.onClosed = { [unowned self] in speakers.forget(self) }
  }

  var roomID: RoomID? { seat?.room.id }
  private var masterVolume: Double { seat?.room.model.options.volume ?? 1 }

  /// Nil for no room.
  func move(to room: LiveRoom?) throws(Refusal) {
    guard let member, room !== seat?.room else { return }
    try room?.model.roster.checkSpace()
    if let old = seat.take() {
      old.leave()
      queue(.discard)
    }
    seat = room.map {
      SpeakerSeat(member, in: $0, directory: speakers.directory) { [unowned self] in write() }
    }
    write()
  }

  func close() {
    seat.take()?.leave()
    stream.close()
  }

  func tick(now: ServerInstant) {
    if let member, let volume = reportedVolume.take(), masterVolume > 0 {
      speakers.directory.change(member) { $0.settings.volume = min(volume / masterVolume, 1) }
    }
    if now > deadline || writer.isSpent { close() } else { write() }
  }

  private func receive(_ bytes: [UInt8]) {
    let now = EventLoop.now
    do throws(Refusal) {
      for request in try reader.read(bytes) { try handle(request, at: now) }
      write()
    } catch {
      speakers.report(error, from: peer)
      close()
    }
  }

  private func handle(_ request: SnapcastRequest, at now: ServerInstant) throws(Refusal) {
    switch (request, member) {
    case (.hello(let id, let identity, let name), nil):
      let member = try speakers.identify(identity, name: name)
      let volume = speakers.directory.access.settings(of: member).volume
      self.member = member
      queue(.greeting(refersTo: id, volume: volume))
      try move(to: speakers.room(of: member))
    case (.time(let id, let sent), _):
      queue(.time(refersTo: id, sent: sent, received: now))
    case (.volume(let volume), .some):
      reportedVolume = volume
    case (.hello, _), (.volume, nil):
      throw Refusal(.helloRequired, "A speaker must say hello once, and first.")
    }
    if member != nil { deadline = now + Self.quietBeforeDrop }
  }

  private func queue(_ message: SnapcastMessage) {
    if replies.count < Self.maxReplies { replies.append(message) }
  }

  private func write() {
    guard stream.canWrite else { return }
    var output: [UInt8] = []
    let messages = exchange(&replies, with: []) + (seat?.takeAudio() ?? [])
    let now = EventLoop.now
    for message in messages { writer.write(message, to: &output, now: now) }
    if let own = member.map(speakers.directory.access.settings)?.volume,
      case let volume = own * masterVolume,
      volume != writer.volume
    {
      writer.write(.volume(volume), to: &output, now: now)
    }
    stream.write(output)
  }
}
