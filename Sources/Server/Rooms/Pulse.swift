import Core
import Transport

/// Visits every session once a second, spread evenly across the second.
@MainActor
final class Pulse {
  private static let slotCount = 50
  private static let slotSpan = TimeSpan.milliseconds(1000 / slotCount)

  private var slots = [[ObjectIdentifier: Session]](repeating: [:], count: slotCount)
  private var sessionCount = 0
  private var nextPlace = 0
  private var lastTick = 0
  private lazy var timer = Timer { [unowned self] in tick() }

  /// Returns the place to give to `remove`.
  func add(_ session: Session) -> Int {
    if sessionCount == 0 {
      lastTick = currentTick
      timer.fire(after: Self.slotSpan, repeating: true)
    }
    sessionCount += 1
    nextPlace = (nextPlace + 1) % Self.slotCount
    slots[nextPlace][ObjectIdentifier(session)] = session
    return nextPlace
  }

  func remove(_ session: Session, from place: Int) {
    slots[place][ObjectIdentifier(session)] = nil
    sessionCount -= 1
    if sessionCount == 0 { timer.cancel() }
  }

  private var currentTick: Int {
    Int(EventLoop.now.sinceOrigin.nanoseconds / Self.slotSpan.nanoseconds)
  }

  /// Goes by the clock, so that a late timer skips nobody.
  private func tick() {
    let current = currentTick
    for tick in (lastTick..<current).suffix(Self.slotCount) {
      for session in slots[tick % Self.slotCount].values { session.pulse() }
    }
    lastTick = current
  }
}
