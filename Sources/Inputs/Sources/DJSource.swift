import Audio
import Core
import Media
import Posix
import Rooms
import Runtime

/// The connection that a source gets its bytes from.
@MainActor
protocol SourceDelegate: AnyObject {
  /// The source can take bytes again, after `receive` has returned false.
  func sourceHasSpace()
  /// The server has ended the source.
  func sourceWasEnded(_ refusal: Refusal)
}

/// One DJ's stream, from its first byte until it ends or loses its right to the room.
@MainActor
final class DJSource {
  /// As in Icecast.
  private static let maxSilence = TimeSpan.seconds(10)
  private static let checkInterval = TimeSpan.milliseconds(250)

  let item: LiveItem
  let caller: Caller
  private let room: RoomController
  private let password: String
  private unowned let sources: DJSources
  private weak var delegate: (any SourceDelegate)?
  private var queue: ByteQueue?
  /// How much sound there was at the last check that found more.
  private var progress: (end: MediaTime, at: ServerInstant)
  private var isOnAir = false
  private var isDecoding = true
  private var isOver = false
  private lazy var timer = sources.scheduler.makeTimer { [unowned self] in check() }

  init(
    _ item: LiveItem, in room: RoomController, by caller: Caller, password: String,
    of sources: DJSources,
    delegate: any SourceDelegate
  ) {
    self.item = item
    self.room = room
    self.caller = caller
    self.password = password
    self.sources = sources
    self.delegate = delegate
    progress = (.zero, sources.scheduler.now)
  }

  func start() throws(Failure) {
    let scheduler = sources.scheduler
    let queue = ByteQueue { [weak self] in
      scheduler.post { [weak self] in self?.delegate?.sourceHasSpace() }
    }
    self.queue = queue
    try Thread.start { [self, buffer = item.buffer] in
      let writer = LiveWriter(to: buffer, delivery: .source)
      let result = Result { () throws(Failure) in try writer.decode(on: scheduler, read: queue.take)
      }
      scheduler.post { self.decodingEnded(result) }
    }
    timer.fire(after: .zero)
  }

  /// Returns false if the connection should wait for `sourceHasSpace`.
  func receive(_ bytes: some Collection<UInt8>) -> Bool {
    queue?.add(bytes) ?? true
  }

  /// The DJ has stopped. What they have sent is still heard, and the mount is free at once.
  func connectionClosed() {
    delegate = nil
    queue?.finish()
    freeMount()
  }

  private func decodingEnded(_ result: Result<Void, Failure>) {
    isDecoding = false
    item.buffer.finish()
    if case .failure(let failure) = result { fail(because: failure.reason) }
    check()
  }

  private func check() {
    guard !isOver else { return }
    do throws(Refusal) {
      try checkRights()
    } catch {
      room.endLive(item.id)
      return end(with: error)
    }
    if item.buffer.end > progress.end { progress = (item.buffer.end, sources.scheduler.now) }
    if sources.scheduler.now - progress.at > Self.maxSilence {
      return fail(because: "it sent no sound for \(Int(Self.maxSilence.seconds)) seconds")
    }
    let wait = sources.items.wait(for: item, in: room)
    if !isOnAir, wait == .zero, item.buffer.end > .zero {
      isOnAir = true
      room.startLive(item.id, by: .sender(caller.sender))
    }
    guard isDecoding else { return end(with: Refusal(.notAudio, "The stream has ended.")) }
    timer.fire(
      after: isOnAir ? Self.checkInterval : min(max(wait, .milliseconds(10)), Self.checkInterval))
  }

  private func checkRights() throws(Refusal) {
    let present = try sources.authorize(password, in: room.id).caller
    try present.require(.dj, to: "go live")
    try present.requireUnmuted()
    if !isOnAir {
      try room.model.checkGoingLive(by: present, now: sources.scheduler.now)
    } else if room.model.live.entry?.track != item.id {
      throw Refusal(.forbidden, "Someone has ended your live sound.")
    }
  }

  private func fail(because reason: String) {
    guard !isOver else { return }
    room.announceFailure(of: item.id, reason: reason)
    end(with: Refusal(.notAudio, "The source cannot be played: \(reason)."))
  }

  private func end(with refusal: Refusal) {
    isOver = true
    timer.close()
    queue?.discard()
    item.buffer.finish()
    freeMount()
    delegate.take()?.sourceWasEnded(refusal)
  }

  private func freeMount() {
    if sources.connected[room.id] === self { sources.connected[room.id] = nil }
  }
}
