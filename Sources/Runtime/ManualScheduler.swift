package import Core
package import Posix

/// A scheduler for tests. Time passes only in `advance`, and workers' jobs run on the caller's
/// thread, so the same calls always give the same result.
@MainActor
package final class ManualScheduler: Scheduler {
  private typealias Job = @MainActor @Sendable () -> Void

  private final class ManualTimer: Timer {
    let action: @MainActor () -> Void
    private unowned let scheduler: ManualScheduler
    private var isClosed = false
    var due: ServerInstant?
    var period: TimeSpan?

    init(scheduler: ManualScheduler, action: @escaping @MainActor () -> Void) {
      self.scheduler = scheduler
      self.action = action
    }

    func fire(after delay: TimeSpan, repeating: Bool) {
      guard !isClosed else { return }
      // A real timer takes a moment too. Without that, one that sets itself could stop time.
      due = scheduler.now + max(delay, .milliseconds(1))
      period = repeating ? delay : nil
    }

    func cancel() { due = nil }

    func close() {
      isClosed = true
      cancel()
    }
  }

  private struct WeakTimer {
    weak var timer: ManualTimer?
  }

  /// The date at server time zero: the start of 2030.
  nonisolated private static let firstDate = 1_893_456_000

  nonisolated private let clock = Lock(ServerInstant.origin + .seconds(1))
  nonisolated private let jobs = Lock<[Job]>([])
  nonisolated private let dateError = Lock(0)
  private var timers: [WeakTimer] = []

  package init() {}

  nonisolated package var now: ServerInstant { clock.withLock { $0 } }
  nonisolated package var secondsSince1970: Int {
    Self.firstDate + Int(now.seconds) + dateError.withLock { $0 }
  }

  /// Makes the date wrong by this much. The server's clock is not affected.
  package func setDateError(seconds: Int) { dateError.withLock { $0 = seconds } }

  /// Makes the date jump to this many seconds since 1970.
  package func setDate(_ date: Int) {
    let step = date - secondsSince1970
    dateError.withLock { $0 += step }
  }

  package func makeTimer(_ action: @escaping @MainActor () -> Void) -> any Timer {
    let timer = ManualTimer(scheduler: self, action: action)
    timers.removeAll { $0.timer == nil }
    timers.append(WeakTimer(timer: timer))
    return timer
  }

  package func makeWorker(isBackground: Bool) throws(Failure) -> Worker { makePooledWorker() }

  package func makePooledWorker() -> Worker {
    Worker(scheduler: self) { [unowned self] job in post { job() } }
  }

  nonisolated package func post(_ job: @escaping @MainActor @Sendable () -> Void) {
    jobs.withLock { $0.append(job) }
  }

  /// Runs every job that has been posted, and those that they post. No time passes.
  package func runJobs() {
    while case let batch = jobs.withLock({ exchange(&$0, with: []) }), !batch.isEmpty {
      for job in batch { job() }
    }
  }

  /// Lets `span` pass, and fires each timer at its instant.
  package func advance(by span: TimeSpan) {
    let end = now + span
    runJobs()
    while let (timer, due) = nextTimer(), due <= end {
      clock.withLock { $0 = max($0, due) }
      timer.due = timer.period.map { now + $0 }
      timer.action()
      runJobs()
    }
    clock.withLock { $0 = end }
  }

  /// Lets `span` pass with nothing running, as on a machine that freezes.
  package func freeze(for span: TimeSpan) {
    clock.withLock { $0 = $0 + span }
  }

  private func nextTimer() -> (timer: ManualTimer, due: ServerInstant)? {
    var next: (timer: ManualTimer, due: ServerInstant)?
    for case let timer? in timers.lazy.map(\.timer) {
      guard let due = timer.due else { continue }
      if next.map({ due < $0.due }) ?? true { next = (timer, due) }
    }
    return next
  }
}
