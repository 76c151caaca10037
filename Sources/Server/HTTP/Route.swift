import Core
import Transport

/// A method and a path, under `/api` unless it is absolute, in which `*` stands for one part.
@MainActor
struct Route {
  enum Action {
    /// The body, if any, is JSON. The handler sees to the answer, now or later.
    case call((Call) throws(Refusal) -> Void)
    /// The body is a file, of which `check` gets the length before any of it is read.
    case file(check: (Call, Int) throws(Refusal) -> Void, (Call) throws(Refusal) -> Void)
    case stream((Call, Int) throws(Refusal) -> any BodySink)
  }

  let method: String
  let action: Action
  /// What a call counts as, for all but the admin. Nil for a route that does its own counting.
  private(set) var activity: Activity? = .read
  private let pattern: [Substring]

  init(_ method: String, _ path: String, _ action: Action) {
    self.method = method
    self.action = action
    pattern = (path.hasPrefix("/") ? path : "/api/" + path).split(
      separator: "/", omittingEmptySubsequences: false)
  }

  init(_ method: String, _ path: String, _ handler: @escaping (Call) throws(Refusal) -> Void) {
    self.init(method, path, .call(handler))
  }

  /// A WebSocket's address, which refuses a plain request.
  init(socket path: String) {
    self.init("GET", path) { _ throws(Refusal) in
      throw Refusal(.upgradeRequired, "This address is for WebSocket connections.")
    }
  }

  var path: String { pattern.joined(separator: "/") }

  func paced(as activity: Activity?) -> Route {
    var route = self
    route.activity = activity
    return route
  }

  /// The parts that each `*` stands for, or nil if this is not the route's path.
  func arguments(in parts: [Substring]) -> [String]? {
    guard parts.elementsEqual(pattern, by: { $1 == "*" || $0 == $1 }) else { return nil }
    return zip(parts, pattern).filter { $1 == "*" }.map { String($0.0) }
  }
}
