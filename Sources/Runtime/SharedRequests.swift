package import Core

/// Lets all who ask for the same thing at the same time share one piece of work.
@MainActor
package final class SharedRequests<Key: Hashable, Value> {
  package typealias Handler = @MainActor (Result<Value, Refusal>) -> Void

  private let limit: Int
  private let refusal: Refusal
  private var handlers: [Key: [Handler]] = [:]

  /// While `limit` different requests are open, a new one gets `refusal`.
  package init(limit: Int, refusal: Refusal) {
    self.limit = limit
    self.refusal = refusal
  }

  package var count: Int { handlers.count }

  package func contains(_ key: Key) -> Bool { handlers[key] != nil }

  /// Calls `start` unless the work for `key` is under way. That work must end with `finish`.
  package func join(_ key: Key, handler: @escaping Handler, start: () -> Void) throws(Refusal) {
    let isFirst = !contains(key)
    if isFirst, count >= limit { throw refusal }
    handlers[key, default: []].append(handler)
    if isFirst { start() }
  }

  package func finish(_ key: Key, with result: Result<Value, Refusal>) {
    let waiting = handlers.removeValue(forKey: key) ?? []
    for handler in waiting { handler(result) }
  }
}
