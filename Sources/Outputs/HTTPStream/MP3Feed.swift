import Audio
import Core
import Rooms
import Runtime
import Stream
import Transport

/// Encodes one room as MP3 in real time, once for all its readers.
@MainActor
final class MP3Feed: StreamOutput {
  private static let tickInterval = TimeSpan.milliseconds(250)
  /// A new reader gets this much at once, to fill its player's buffer. For the first it is silence.
  private static let burstSeconds = 2
  /// A reader that is further behind than this has stalled, and is dropped.
  private static let backlogSeconds = 20

  private struct Reader {
    let body: any EndlessBody
    /// The next byte of the stream to send.
    var offset: Int
    /// Nil unless the reader asked for titles.
    var framing: ICYFraming?
  }

  private let room: RoomController
  private let scheduler: any Scheduler
  private let onLastReaderLeft: () -> Void
  private let encoder: Confined<MP3StreamEncoder?>
  private var isEncoding = false
  private var subscription: Subscription?
  private var voice: VoiceSubscription?
  private var playout: Playout
  private var backlog = MP3Backlog(capacity: backlogSeconds * MP3StreamEncoder.bytesPerSecond)
  private var readers: [Reader] = []
  private lazy var timer = scheduler.makeTimer { [unowned self] in tick() }

  /// Follow with `close`.
  init(
    of room: RoomController, worker: Worker, scheduler: any Scheduler,
    onLastReaderLeft: @escaping () -> Void
  ) {
    self.room = room
    self.scheduler = scheduler
    self.onLastReaderLeft = onLastReaderLeft
    encoder = Confined(MP3StreamEncoder(), to: worker)
    playout = Playout(startingAt: scheduler.now - .seconds(Self.burstSeconds))
    subscription = room.stream.subscribe(self, at: RingCursor(codec: .pcm), delay: .zero)
    voice = VoiceSubscription(to: room.voice, codec: .pcm) { [unowned self] in collectPackets() }
    timer.fire(after: Self.tickInterval, repeating: true)
    encodeDueAudio()
  }

  var readerCount: Int { readers.count }

  func add(_ body: any EndlessBody, withTitles: Bool) {
    let burstStart = max(backlog.end - Self.burstSeconds * MP3StreamEncoder.bytesPerSecond, 0)
    let frameStart = burstStart - burstStart % MP3StreamEncoder.frameBytes
    var reader = Reader(body: body, offset: frameStart, framing: withTitles ? ICYFraming() : nil)
    serve(&reader)
    readers.append(reader)
  }

  func close() {
    subscription?.cancel()
    subscription = nil
    voice.take()?.cancel()
    timer.close()
    for reader in readers { reader.body.close() }
    readers = []
  }

  func streamHasAudio() { collectPackets() }

  func streamWillSplice(_ splice: Splice) {
    collectPackets()
    playout.cut(at: splice)
  }

  private func tick() {
    readers.removeAll { !$0.body.isOpen }
    guard !readers.isEmpty else { return onLastReaderLeft() }
    collectPackets()
    encodeDueAudio()
  }

  private func collectPackets() {
    if let ring = subscription?.ring {
      playout.collect(from: ring, since: room.stream.timeline.splice.start, now: scheduler.now)
    }
    // Live sound may be heard before the next tick.
    if room.stream.isSourceBehind { subscription?.waitForAudio() }
    if let ring = voice?.ring { playout.collectVoice(from: ring) }
  }

  private func encodeDueAudio() {
    guard !isEncoding else { return }
    isEncoding = true
    let samples = playout.takeSamples(now: scheduler.now, talkOver: room.talkOver, fade: room.fade)
    let title = currentTitle
    encoder.run {
      $0?.encode(samples) ?? []
    } then: { [self] bytes in
      isEncoding = false
      backlog.append(bytes, title: title)
      for index in readers.indices { serve(&readers[index]) }
    }
  }

  /// The room's name stands in when there is no track to name, as in a quiz.
  private var currentTitle: String {
    let entry = subscription?.timeline.segment(at: scheduler.now).entry
    return entry.flatMap { room.track($0.track) }?.credit ?? room.model.name
  }

  private func serve(_ reader: inout Reader) {
    guard reader.offset >= backlog.start else { return reader.body.close() }
    while let (audio, title) = backlog.chunk(from: reader.offset) {
      let canWrite = reader.body.flush()
      guard canWrite else { return }
      reader.offset += audio.count
      reader.body.write(reader.framing?.frame(audio, title: title) ?? Array(audio))
    }
  }
}
