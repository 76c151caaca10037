import Core
import Runtime
import Testing

@MainActor @Suite final class RequestQueueTests {
  let queue = RequestQueue(limit: 4, refusal: Refusal(.busy, "Busy."))
  var finishCurrent: (@MainActor (()) -> Void)?
  var served: [String] = []
  var refused: [String] = []

  func submit(_ names: String...) {
    for name in names {
      let requester = Requester(isGuest: name != "dj", name: name) { name != "gone" }
      queue.submit(for: requester) { [self] (done: @escaping @MainActor (()) -> Void) in
        finishCurrent = done
      } then: { [self] result in
        if case .success = result { served.append(name) } else { refused.append(name) }
      }
    }
  }

  func drain() {
    while let finish = finishCurrent.take() { finish(()) }
  }

  @Test func djsGoFirstGuestsTakeTurnsAndThoseWhoLeftAreDropped() {
    submit("a", "a", "a", "gone", "b", "dj")
    drain()
    #expect(served == ["a", "dj", "a", "b", "a"] && refused == ["gone"])
  }

  @Test func aFullQueueRefusesWhoeverHasTheMost() {
    submit("a", "a", "a", "a", "a", "a", "b", "dj")
    drain()
    #expect(served == ["a", "dj", "a", "b", "a", "a"] && refused == ["a", "a"])
  }
}
