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

  private(set) var readers = MP3Readers()
  /// When this began, which tells its offsets from those of the room's earlier streams.
  let began: ServerInstant
  /// Relays write to these. They are kept only to be counted and closed.
  private var relayed: [any RelayedReader] = []
  private let room: RoomController
  private let scheduler: any Scheduler
  private let onLastReaderLeft: () -> Void
  private let encoder: Confined<MP3StreamEncoder?>
  private var isEncoding = false
  private var subscription: Subscription?
  private var voice: VoiceSubscription?
  private var playout: Playout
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
    began = scheduler.now
    playout = Playout(startingAt: began - .seconds(MP3Readers.burstSeconds))
    subscription = room.stream.subscribe(self, at: RingCursor(codec: .pcm), delay: .zero)
    voice = VoiceSubscription(to: room.voice, codec: .pcm) { [unowned self] in collectPackets() }
    timer.fire(after: Self.tickInterval, repeating: true)
    encodeDueAudio()
  }

  var readerCount: Int { readers.count + relayed.count }

  func add(_ body: any EndlessBody, withTitles: Bool) {
    guard let reader = body as? any RelayedReader else {
      return readers.add(body, withTitles: withTitles)
    }
    relayed.append(reader)
    reader.play(room.id, withTitles: withTitles)
  }

  func close() {
    subscription?.cancel()
    subscription = nil
    voice.take()?.cancel()
    timer.close()
    readers.closeAll()
    for reader in exchange(&relayed, with: []) { reader.close() }
  }

  func streamHasAudio() { collectPackets() }

  func streamWillSplice(_ splice: Splice) {
    collectPackets()
    playout.cut(at: splice)
  }

  private func tick() {
    readers.dropClosed()
    relayed.removeAll { !$0.isOpen }
    guard readerCount > 0 else { return onLastReaderLeft() }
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
      readers.append(bytes, title: title)
      readers.serveAll()
    }
  }

  /// The room's name stands in when there is no track to name, as in a quiz.
  private var currentTitle: String {
    let entry = subscription?.timeline.segment(at: scheduler.now).entry
    return entry.flatMap { room.track($0.track) }?.credit ?? room.model.name
  }
}
