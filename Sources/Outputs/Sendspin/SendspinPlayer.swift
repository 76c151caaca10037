import Core
import Crypto
import Glibc
import Rooms
import Stream
import Wire

/// The player role: a device's audio, in a format that it lists and within the buffer that it has.
@MainActor
struct SendspinPlayer {
  /// A format is of no use unless the device holds this many packets of it.
  private static let minHeldPackets = 10
  /// The packets that are sent ahead beyond the device's minimum buffer.
  private static let sparePackets = 15
  /// Allowed for a splice's first audio to reach the device over Wi-Fi.
  private static let networkDelay = TimeSpan.milliseconds(30)
  /// The specification's curve from a volume to a gain.
  private static let volumeExponent = 1.5

  private let formats: [SpeakerFormat]
  private let bufferBytes: Int
  private let feed: SpeakerFeed
  private let encoders: SharedEncoders
  /// Nil until the device has reported it.
  private var state: SendspinState.Player?
  private var volume = SendspinVolume()
  /// The device has never played a room.
  private var isNew: Bool
  /// Nil while there is no stream.
  private var encoding: SpeakerEncoding?
  /// The chunks that the device holds.
  private var held: ArraySlice<(end: ServerInstant, bytes: Int)> = []
  private var heldBytes = 0

  init?(hello: SendspinHello, feed: SpeakerFeed, encoders: SharedEncoders) {
    formats = hello.formats.filter {
      Self.minHeldPackets * Self.chunkBytes($0) <= hello.bufferBytes
    }
    guard hello.roles.contains(.player), !formats.isEmpty else { return nil }
    bufferBytes = hello.bufferBytes
    isNew = !feed.hasEverJoined
    self.feed = feed
    self.encoders = encoders
  }

  var isStreaming: Bool { encoding != nil }

  mutating func receive(_ report: SendspinState.Player) {
    // A new speaker keeps the volume that it has. A known one is set to its saved volume.
    let counts = state != nil || isNew
    isNew = false
    state = report
    if let level = volume.ownChange(in: report), counts { feed.report(volume: level) }
  }

  /// `isActive` says that the device has the role, and `plays` that it is ready to play.
  mutating func takeMessages(isActive: Bool, plays: Bool, now: ServerInstant) -> [SendspinMessage] {
    if !isActive {
      state = nil
      volume = SendspinVolume()
    }
    let notice = state.map { max($0.minBuffer, $0.startLead) + $0.outputDelay + Self.networkDelay }
    feed.listen(withNotice: plays ? notice : nil)
    guard let state, plays else { return endStream() }
    let level = feed.volume(at: now)
    let commands = feed.hasUnappliedVolume ? [] : volume.commands(for: level, to: state)
    let gain = state.takesVolume ? 1 : pow(level, Self.volumeExponent)
    return commands + audio(for: state, gain: gain, now: now)
  }

  private mutating func audio(for state: SendspinState.Player, gain: Double, now: ServerInstant)
    -> [SendspinMessage]
  {
    while let chunk = held.first, chunk.end - state.outputDelay <= now {
      heldBytes -= chunk.bytes
      held.removeFirst()
    }
    let format = format(for: state)
    if let encoding, encoding.format != format { feed.invalidate() }
    let fitting = (bufferBytes - heldBytes) / Self.chunkBytes(format)
    let batch = feed.takeAudio(
      pace: Self.pace(for: state), gain: gain, limit: min(fitting, SpeakerCursor.batchPackets),
      now: now)
    var messages: [SendspinMessage] = []
    if batch.discards, isStreaming {
      messages.append(.clearAudio)
      forgetHeld()
    }
    guard !batch.packets.isEmpty else {
      let isResting = held.isEmpty && feed.room?.stream.timeline.last.isPlaying != true
      return isResting ? messages + endStream() : messages
    }
    if encoding?.format != format {
      let new = SpeakerEncoding(format, by: encoders)
      messages.append(
        .startAudio(format, header: new.header.isEmpty ? nil : Base64.encode(new.header)))
      encoding = new
    }
    for packet in batch.packets {
      guard let (bytes, instant) = encoding?.encode(packet) else { break }
      let size = SendspinMessage.audioHeaderBytes + bytes.count
      held.append((instant + StreamGrid.packetSpan, size))
      heldBytes += size
      messages.append(.audio(bytes, heard: instant))
    }
    return messages
  }

  private mutating func endStream() -> [SendspinMessage] {
    guard encoding.take() != nil else { return [] }
    forgetHeld()
    return [.endAudio]
  }

  private mutating func forgetHeld() {
    held = []
    heldBytes = 0
  }

  /// What the device asks for now, or else its favourite codec, at the room's own rate if it can.
  private func format(for state: SendspinState.Player) -> SpeakerFormat {
    if let asked = state.format, formats.contains(asked) { return asked }
    let native = formats.first {
      $0.codec == formats[0].codec && $0.sampleRate == StreamGrid.sampleRate
    }
    return native ?? formats[0]
  }

  private static func pace(for state: SendspinState.Player) -> SpeakerCursor.Pace {
    func packets(_ span: TimeSpan) -> Int {
      StreamGrid.packet(at: StreamGrid.boundary(atOrAfter: .origin + span))
    }
    var pace = SpeakerCursor.Pace(early: packets(state.outputDelay))
    // The present packet is partly over, and a codec's delay moves each timestamp earlier.
    pace.restart = max(pace.restart, packets(max(state.minBuffer, state.startLead)) + 2)
    pace.ahead = max(pace.ahead, pace.restart + sparePackets)
    return pace
  }

  private static func chunkBytes(_ format: SpeakerFormat) -> Int {
    SendspinMessage.audioHeaderBytes + format.maxPacketBytes
  }
}
