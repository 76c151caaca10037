import Core
import Crypto
import Library
import Transport
import Wire

/// A method and a path under `/api`, in which `*` stands for one part.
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
  private let pattern: [Substring]

  init(_ method: String, _ path: String, _ action: Action) {
    (self.method, self.action) = (method, action)
    pattern = ("/api/" + path).split(separator: "/", omittingEmptySubsequences: false)
  }

  init(_ method: String, _ path: String, _ handler: @escaping (Call) throws(Refusal) -> Void) {
    self.init(method, path, .call(handler))
  }

  /// The parts that each `*` stands for, or nil if this is not the route's path.
  func arguments(in parts: [Substring]) -> [String]? {
    guard parts.elementsEqual(pattern, by: { $1 == "*" || $0 == $1 }) else { return nil }
    return zip(parts, pattern).filter { $1 == "*" }.map { String($0.0) }
  }
}

/// A request that has found its route.
@MainActor
struct Call {
  private static let defaultPageSize = 100
  private static let largestPageSize = 500

  let exchange: Exchange
  let arguments: [String]
  let directory: Directory

  var secret: Digest? {
    let words = exchange.request.headers[.authorization]?.split(separator: " ") ?? []
    guard words.count == 2, words[0].lowercased() == "bearer" else { return nil }
    return Digest(of: String(words[1]))
  }

  /// The room that the path names first, and what the caller is in it.
  func room() throws(Refusal) -> (room: LiveRoom, sender: Sender, role: Role) {
    let id = RoomID(arguments[0])
    let (sender, role) = try directory.access.authorize(secret, in: id)
    return (try directory.room(id), sender, role)
  }

  func fields() throws(Refusal) -> Fields {
    try Fields(parsing: exchange.request.body, limits: directory.limits)
  }

  /// From the body's `name`, if there is a body.
  func displayName() throws(Refusal) -> String? {
    exchange.request.body.isEmpty ? nil : try fields().displayName()
  }

  /// Nil if the parameter is missing or blank, as for all of these.
  func text(_ name: String) -> String? {
    exchange.request.query[name].flatMap { $0.isEmpty ? nil : $0 }
  }

  func count(_ name: String, in range: ClosedRange<Int> = 0...Int(Int32.max)) throws(Refusal)
    -> Int?
  {
    guard let text = text(name) else { return nil }
    guard let number = Int(text), range.contains(number) else {
      throw Refusal(
        .invalidField,
        "\"\(name)\" must be a whole number from \(range.lowerBound) to \(range.upperBound).")
    }
    return number
  }

  func seconds(_ name: String) throws(Refusal) -> Double? {
    guard let text = text(name) else { return nil }
    guard let number = Double(text), (0...1e7).contains(number) else {
      throw Refusal(.invalidField, "\"\(name)\" must be a number of seconds from 0 to 10000000.")
    }
    return number
  }

  func window() throws(Refusal) -> (offset: Int, limit: Int) {
    (
      try count("offset") ?? 0,
      try count("limit", in: 0...Self.largestPageSize) ?? Self.defaultPageSize
    )
  }

  func page() throws(Refusal) -> Page {
    let (offset, limit) = try window()
    return Page(offset: offset, limit: limit)
  }

  func answer(_ json: JSON) { exchange.respond(with: .success(json)) }

  /// For a change, which is acknowledged only when it is on disk.
  func answerWhenSaved(_ json: JSON) {
    directory.services.journal.whenSaved { [exchange] refusal in
      exchange.respond(with: refusal.map(Result.failure) ?? .success(json))
    }
  }
}
