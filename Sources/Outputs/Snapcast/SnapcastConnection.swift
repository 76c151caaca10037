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
  /// snapclient buffers 100 ms of output, and takes a period more to drop what it holds. The rest
  /// is for the network.
  private static let restartDelay = TimeSpan.milliseconds(170)
  /// An ESP32 with no extra memory holds about 690 ms. Its queue is two packets short of the buffer.
  private static let small = (
    buffer: TimeSpan.milliseconds(600), pace: SpeakerCursor.Pace(ahead: 26, canDiscard: false)
  )

  let kind = Speakers.Kind.snapcast
  private let stream: any ByteStream
  private let peer: String
  private unowned let output: SnapcastOutput
  private let scheduler: any Scheduler
  private var reader: SnapcastReader
  private var writer = SnapcastWriter()
  private var replies: [SnapcastMessage] = []
  private var deadline: ServerInstant
  private var pace = SpeakerCursor.Pace()
  /// Both are nil until the hello.
  private var feed: SpeakerFeed?
  private var encoding: SpeakerEncoding?
  private var codecHeader: SnapcastMessage?

  init(stream: any ByteStream, peer: String, output: SnapcastOutput) {
    self.stream = stream
    self.peer = peer
    self.output = output
    scheduler = output.scheduler
    reader = SnapcastReader(limits: output.limits)
    deadline = scheduler.now + .seconds(output.limits.handshakeSeconds)
  }

  func move(to room: RoomController?) throws(Refusal) {
    if room == nil, feed?.room != nil { queue(.discard) }
    try feed?.move(to: room)
    write()
  }

  func close() {
    feed?.leave()
    stream.close()
  }

  func closeAsReplaced() { close() }

  func tick() {
    feed?.tick(now: scheduler.now)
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
    feed?.leave()
    if let feed { output.speakers.disconnect(self, of: feed.member) }
    output.forget(self)
  }

  private func handle(_ request: SnapcastRequest, at now: ServerInstant) throws(Refusal) {
    switch (request, feed) {
    case (.hello(let id, let identity, let name, let isSmall), nil):
      let member = try output.speakers.connect(self, identity: identity, name: name)
      greet(member, answering: id, isSmall: isSmall)
      try move(to: output.speakers.room(of: member))
    case (.time(let id, let sent), _):
      queue(.time(refersTo: id, sent: sent, received: now))
    case (.volume(let volume), let feed?):
      feed.report(volume: volume)
    case (.hello, _), (.volume, nil):
      throw Refusal(.helloRequired, "A speaker must say hello once, and first.")
    }
    if feed != nil { deadline = now + Self.quietBeforeDrop }
  }

  private func greet(_ member: MemberID, answering id: UInt16, isSmall: Bool) {
    let feed = SpeakerFeed(member, members: output.members) { [unowned self] in write() }
    self.feed = feed
    let codec = output.codec ?? (isSmall ? .flac : .pcm)
    encoding = SpeakerEncoding(SpeakerFormat(codec), by: output.encoders)
    codecHeader = .codecHeader(codec, flacHeader: encoding?.header ?? [])
    queue(.greeting(refersTo: id, volume: feed.settings.volume))
    feed.listen(withNotice: isSmall ? .zero : Self.restartDelay)
    guard isSmall else { return }
    pace = Self.small.pace
    writer = SnapcastWriter(realBuffer: Self.small.buffer)
    // It does not probe the clock until it knows the codec, and would be dropped as silent.
    if let header = codecHeader.take() { queue(header) }
  }

  private func queue(_ message: SnapcastMessage) {
    if replies.count < Self.maxReplies { replies.append(message) }
  }

  private func write() {
    guard stream.canWrite else { return }
    let messages = exchange(&replies, with: []) + takeAudio()
    var bytes: [UInt8] = []
    let now = scheduler.now
    for message in messages { writer.write(message, to: &bytes, now: now) }
    if let volume = feed?.volume(at: now), volume != writer.volume {
      writer.write(.volume(volume), to: &bytes, now: now)
    }
    stream.write(bytes)
  }

  private func takeAudio() -> [SnapcastMessage] {
    guard let batch = feed?.takeAudio(pace: pace, now: scheduler.now) else { return [] }
    var messages: [SnapcastMessage] = batch.discards ? [.discard] : []
    for packet in batch.packets {
      guard let (bytes, instant) = encoding?.encode(packet) else { break }
      if let header = codecHeader.take() { messages.append(header) }
      messages.append(.chunk(bytes, heard: instant))
    }
    return messages
  }
}
