package import Core

/// Who has asked for a piece of work.
@MainActor
package struct Requester {
  /// A guest's work waits for everyone else's.
  package let isGuest: Bool
  /// Requesters with different names take turns.
  package let name: String
  /// False once nobody wants the answer.
  package let isWaiting: () -> Bool

  package init(isGuest: Bool, name: String, isWaiting: @escaping () -> Bool = { true }) {
    self.isGuest = isGuest
    self.name = name
    self.isWaiting = isWaiting
  }
}

/// Lets clients' requests through to a worker one at a time, so that nobody's flood holds up
/// anyone else. Work whose requester has gone is dropped.
@MainActor
package final class RequestQueue {
  private struct Job {
    let requester: Requester
    let start: () -> Void
    let refuse: () -> Void
  }

  /// Jobs by their requesters' names, served in rotation.
  @MainActor private struct RoundRobin {
    private var jobs: [String: ArraySlice<Job>] = [:]
    private var turns: ArraySlice<String> = []
    private(set) var count = 0

    mutating func add(_ job: Job) {
      let name = job.requester.name
      if jobs[name] == nil { turns.append(name) }
      jobs[name, default: []].append(job)
      count += 1
    }

    mutating func next() -> Job? {
      guard let name = turns.popFirst() else { return nil }
      let job = jobs[name]?.popFirst()
      if jobs[name]?.isEmpty == true { jobs[name] = nil } else { turns.append(name) }
      count -= 1
      return job
    }

    /// Removes the newest job of whoever has the most. Among equals, that is the newest to join.
    mutating func shed() -> Job? {
      var longest: (name: String, count: Int)?
      for name in turns {
        let length = jobs[name]?.count ?? 0
        if length >= longest?.count ?? 0 { longest = (name, length) }
      }
      guard let (name, length) = longest else { return nil }
      let job = jobs[name]?.popLast()
      if length == 1 {
        jobs[name] = nil
        turns.removeAll { $0 == name }
      }
      count -= 1
      return job
    }
  }

  private let limit: Int
  private let refusal: Refusal
  private var guests = RoundRobin()
  private var others = RoundRobin()
  private var isBusy = false
  private var isStarting = false

  /// `limit` jobs of guests may wait, and as many of others. Beyond that, one gets `refusal`.
  package init(limit: Int, refusal: Refusal) {
    self.limit = limit
    self.refusal = refusal
  }

  /// In its turn, `work` gets a closure that it must call once, with its result.
  package func submit<Value>(
    for requester: Requester, _ work: @escaping (@escaping @MainActor (Value) -> Void) -> Void,
    then finish: @escaping @MainActor (Result<Value, Refusal>) -> Void
  ) {
    let job = Job(requester: requester) { [self] in
      isBusy = true
      work { [self] value in
        isBusy = false
        startNext()
        finish(.success(value))
      }
    } refuse: { [refusal] in
      finish(.failure(refusal))
    }
    guard isBusy || isStarting else { return job.start() }
    if requester.isGuest { guests.add(job) } else { others.add(job) }
    let excess = guests.count > limit ? guests.shed() : others.count > limit ? others.shed() : nil
    excess?.refuse()
  }

  /// A job may end at once, so this loops where it would otherwise call itself.
  private func startNext() {
    guard !isStarting else { return }
    isStarting = true
    while !isBusy, let job = others.next() ?? guests.next() {
      if job.requester.isWaiting() { job.start() } else { job.refuse() }
    }
    isStarting = false
  }
}
