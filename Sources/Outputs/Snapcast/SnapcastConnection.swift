import Core
import Crypto
import Rooms
import Runtime
import Transport
import Wire

/// One Snapcast client's connection: its handshake, its clock probes and its place in a room.
@MainActor
final class SnapcastConnection: ByteStreamDelegate, SpeakerConnection {
  /// A client probes the clock every second.
  private static let quietBeforeDrop = TimeSpan.seconds(15)
  private static let maxReplies = 64

  let kind = Speakers.Kind.snapcast
  /// Nil until the hello.
  private var member: MemberID?
  private let stream: any ByteStream
  private let peer: String
  private unowned let output: SnapcastOutput
  private let members: Members
  private let scheduler: any Scheduler
  private var reader: SnapcastReader
  private var writer = SnapcastWriter()
  private var replies: [SnapcastMessage] = []
  private var deadline: ServerInstant
  /// Nil while the speaker has no room.
  private var session: SnapcastSession?
  /// Applied at the next tick, as each change goes to the disk and to the whole room.
  private var reportedVolume: Double?

  init(stream: any ByteStream, peer: String, output: SnapcastOutput) {
    self.stream = stream
    self.peer = peer
    self.output = output
    members = output.members
    scheduler = output.scheduler
    reader = SnapcastReader(limits: output.limits)
    deadline = scheduler.now + .seconds(output.limits.handshakeSeconds)
  }

  private var roomVolume: Double { session?.room.model.options.volume ?? 1 }

  func move(to room: RoomController?) throws(Refusal) {
    guard let member, room !== session?.room else { return }
    try room?.model.roster.checkSpace()
    if session != nil { queue(.discard) }
    endSession()
    session = room.map { room in
      SnapcastSession(members.admitSpeaker(member, to: room).member, in: room) { [unowned self] in
        write()
      }
    }
    write()
  }

  func close() {
    endSession()
    stream.close()
  }

  func closeAsReplaced() { close() }

  func tick() {
    if let member, let reportedVolume, roomVolume > 0 {
      members.changeProfile(of: member) { $0.settings.volume = min(reportedVolume / roomVolume, 1) }
    }
    reportedVolume = nil
    if scheduler.now > deadline || writer.needsReconnect { close() } else { write() }
  }

  func streamReceived(_ bytes: [UInt8]) {
    let now = scheduler.now
    do throws(Refusal) {
      let requests = try reader.read(bytes)
      for request in requests { try handle(request, at: now) }
      write()
    } catch {
      output.speakers.logRefusal(error, of: peer)
      close()
    }
  }

  func streamDrained() { write() }

  func streamClosed() {
    endSession()
    if let member { output.speakers.disconnect(self, of: member) }
    output.forget(self)
  }

  private func endSession() {
    let ending = session.take()
    ending?.end()
  }

  private func handle(_ request: SnapcastRequest, at now: ServerInstant) throws(Refusal) {
    switch (request, member) {
    case (.hello(let id, let identity, let name), nil):
      let member = try output.speakers.connect(self, identity: identity, name: name)
      self.member = member
      queue(.greeting(refersTo: id, volume: members.access.settings(of: member).volume))
      try move(to: output.speakers.room(of: member))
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
    var messages = exchange(&replies, with: [])
    if let settings = member.map(members.access.settings) {
      messages += session?.takeAudio(settings: settings, now: scheduler.now) ?? []
    }
    var bytes: [UInt8] = []
    let now = scheduler.now
    for message in messages { writer.write(message, to: &bytes, now: now) }
    if let member {
      let fade = session?.room.fade?.level(at: now) ?? 1
      let volume = members.access.settings(of: member).volume * roomVolume * fade
      if volume != writer.volume { writer.write(.volume(volume), to: &bytes, now: now) }
    }
    stream.write(bytes)
  }
}
