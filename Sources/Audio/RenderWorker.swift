import Core
import Media
import Runtime

/// Runs one room's renderer, with a thread and a helper of its own, so that no room waits on another's
/// file. It notices when a read blocks, as on a network drive that has stalled.
@MainActor
final class RenderWorker {
  /// A job that takes this long is blocked.
  private static let maxJobTime = TimeSpan.seconds(2)
  /// Each renderer that is left behind holds a thread until its read ends.
  private static let maxAbandoned = 3

  private let opusBitsPerSecond: Int
  private let scheduler: any Scheduler
  private let onBlocked: () -> Void
  private var helper = Helper(.playback)
  private lazy var renderer = makeRenderer()
  /// The items that the unfinished jobs read, the oldest first.
  private var awaited: [TrackID?] = []
  private(set) var isBlocked = false
  private var abandonedCount = 0
  private lazy var timer = scheduler.makeTimer { [unowned self] in
    isBlocked = true
    onBlocked()
  }

  init(opusBitsPerSecond: Int, scheduler: any Scheduler, onBlocked: @escaping () -> Void) {
    self.opusBitsPerSecond = opusBitsPerSecond
    self.scheduler = scheduler
    self.onBlocked = onBlocked
  }

  func run(_ job: @escaping @Sendable (inout Renderer) -> Void) { renderer.run(job) }

  /// `finish` is not called if the renderer has been replaced meanwhile.
  func run<Value: Sendable>(
    reading item: TrackID?, _ work: @escaping @Sendable (inout Renderer) -> Value,
    then finish: @escaping @MainActor (Value) -> Void
  ) {
    if awaited.isEmpty { timer.fire(after: Self.maxJobTime) }
    awaited.append(item)
    renderer.run(work) { [self, used = ObjectIdentifier(renderer)] value in
      guard used == ObjectIdentifier(renderer) else { return }
      awaited.removeFirst()
      isBlocked = false
      if awaited.isEmpty { timer.cancel() } else { timer.fire(after: Self.maxJobTime) }
      finish(value)
    }
  }

  /// Leaves a blocked renderer behind, so that another item can play. Returns whether it did.
  func replaceRenderer(toPlay item: TrackID) -> Bool {
    guard isBlocked, awaited.first != item, abandonedCount < Self.maxAbandoned else { return false }
    abandonedCount += 1
    renderer.run {
      $0.close()
    } then: { [self, old = renderer] in
      // Keeping the old renderer until now keeps its identifier from being used again.
      withExtendedLifetime(old) { abandonedCount -= 1 }
    }
    helper = Helper(.playback)
    renderer = makeRenderer()
    awaited = []
    isBlocked = false
    return true
  }

  func stopHelperIfIdle() { helper.stopIfIdle() }

  func close() {
    timer.close()
    renderer.run { $0.close() }
  }

  private func makeRenderer() -> Confined<Renderer> {
    Confined(
      Renderer(opusBitsPerSecond: opusBitsPerSecond, helper: helper),
      to: scheduler.makePooledWorker())
  }
}
