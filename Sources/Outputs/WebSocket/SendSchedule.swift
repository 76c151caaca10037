import Core
import Runtime

/// Gives every session a tick once a second, and spreads the sessions evenly across the second.
@MainActor
final class SendSchedule {
  private static let slotCount = 50
  private static let slotSpan = TimeSpan.milliseconds(1000 / slotCount)

  private let scheduler: any Scheduler
  private var slots = [[ObjectIdentifier: Session]](repeating: [:], count: slotCount)
  private var sessionCount = 0
  private var lastSlotGiven = 0
  /// Counts slots from the clock's origin. All before this one have been served.
  private var nextStep = 0
  private lazy var timer = scheduler.makeTimer { [unowned self] in serveDueSlots() }

  init(scheduler: any Scheduler) {
    self.scheduler = scheduler
  }

  /// Returns the slot to give to `remove`.
  func add(_ session: Session) -> Int {
    if sessionCount == 0 { nextStep = currentStep }
    sessionCount += 1
    lastSlotGiven = (lastSlotGiven + 1) % Self.slotCount
    slots[lastSlotGiven][ObjectIdentifier(session)] = session
    if slots[lastSlotGiven].count == 1 { setTimer() }
    return lastSlotGiven
  }

  func remove(_ session: Session, from slot: Int) {
    slots[slot][ObjectIdentifier(session)] = nil
    sessionCount -= 1
    if sessionCount == 0 { timer.cancel() }
  }

  private var currentStep: Int {
    Int(scheduler.now.sinceOrigin.nanoseconds / Self.slotSpan.nanoseconds)
  }

  /// The clock says which slots are due, so a timer that fires late skips nobody.
  private func serveDueSlots() {
    let current = currentStep
    for step in (nextStep..<current).suffix(Self.slotCount) {
      for session in slots[step % Self.slotCount].values { session.tick() }
    }
    nextStep = current
    setTimer()
  }

  /// Sleeps through the empty slots. A slot is due when its step has passed.
  private func setTimer() {
    let steps = nextStep..<nextStep + Self.slotCount
    guard let step = steps.first(where: { !slots[$0 % Self.slotCount].isEmpty }) else { return }
    timer.fire(after: .origin + Self.slotSpan * (step + 1) - scheduler.now)
  }
}
