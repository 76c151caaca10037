import Core
import Runtime

/// Gives every feed a tick once a second, and spreads the feeds evenly across the second.
@MainActor
final class SendSchedule {
  /// A tick tops up a listener whose audio ends more than this before the lead. Every other tick does.
  static let maxShortfall = TimeSpan.milliseconds(1200)

  /// A tick that follows a client's probes comes this many slots after them, to allow for jitter.
  private static let slotsAfterProbe = 3
  private static let slotCount = 50
  private static let slotSpan = TimeSpan.milliseconds(1000 / slotCount)

  private let scheduler: any Scheduler
  private var slots = [[ObjectIdentifier: RoomFeed]](repeating: [:], count: slotCount)
  private(set) var feedCount = 0
  private var lastSlotGiven = 0
  /// Counts slots from the clock's origin. All before this one have been served.
  private var nextStep = 0
  private lazy var timer = scheduler.makeTimer { [unowned self] in serveDueSlots() }

  init(scheduler: any Scheduler) {
    self.scheduler = scheduler
  }

  /// Returns the slot to give to `remove`.
  func add(_ feed: RoomFeed) -> Int {
    if feedCount == 0 { nextStep = currentStep }
    feedCount += 1
    lastSlotGiven = (lastSlotGiven + 1) % Self.slotCount
    place(feed, in: lastSlotGiven)
    return lastSlotGiven
  }

  /// Moves a feed's ticks to just after the present, so that its next probe comes ahead of
  /// the tick that would top it up. Returns the new slot.
  func followProbe(of feed: RoomFeed, in slot: Int) -> Int {
    let wanted = (currentStep + Self.slotsAfterProbe) % Self.slotCount
    guard wanted != slot else { return slot }
    slots[slot][ObjectIdentifier(feed)] = nil
    place(feed, in: wanted)
    return wanted
  }

  func remove(_ feed: RoomFeed, from slot: Int) {
    slots[slot][ObjectIdentifier(feed)] = nil
    feedCount -= 1
    if feedCount == 0 { timer.cancel() }
  }

  private func place(_ feed: RoomFeed, in slot: Int) {
    slots[slot][ObjectIdentifier(feed)] = feed
    if slots[slot].count == 1 { setTimer() }
  }

  private var currentStep: Int {
    Int(scheduler.now.sinceOrigin.nanoseconds / Self.slotSpan.nanoseconds)
  }

  /// The clock says which slots are due, so a timer that fires late skips nobody.
  private func serveDueSlots() {
    let current = currentStep
    for step in (nextStep..<current).suffix(Self.slotCount) {
      for feed in slots[step % Self.slotCount].values { feed.tick() }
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
