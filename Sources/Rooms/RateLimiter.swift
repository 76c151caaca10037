package import Core
package import Runtime

/// Runs `Throttle` on the server's clock.
@MainActor
package final class RateLimiter {
  private var throttle: Throttle
  private let scheduler: any Scheduler
  private lazy var timer = scheduler.makeTimer { [unowned self] in
    throttle.forgetRefilled(now: scheduler.now)
  }

  package init(limits: Limits, scheduler: any Scheduler) {
    throttle = Throttle(limits: limits)
    self.scheduler = scheduler
    timer.fire(after: .seconds(1), repeating: true)
  }

  package func charge(_ activity: Activity, count: Int = 1, to payers: [Throttle.Payer])
    throws(Refusal)
  {
    try throttle.charge(activity, count: count, to: payers, now: scheduler.now)
  }

  package func check(_ activity: Activity, for payers: [Throttle.Payer]) throws(Refusal) {
    try throttle.check(activity, for: payers, now: scheduler.now)
  }
}
