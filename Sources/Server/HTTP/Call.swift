import Core
import Crypto
import Library
import Store
import Transport
import Wire

/// A request that has found its route.
@MainActor
struct Call {
  private static let defaultPageSize = 100
  private static let maxPageSize = 500

  let exchange: Exchange
  let arguments: [String]
  let directory: Directory

  var secret: Digest? {
    let words = exchange.request.headers[.authorization]?.split(separator: " ") ?? []
    guard words.count == 2, words[0].lowercased() == "bearer" else { return nil }
    return Digest(of: String(words[1]))
  }

  /// The room that the path names first, and what the caller is in it.
  func room() throws(Refusal) -> (room: LiveRoom, caller: Caller) {
    let id = RoomID(arguments[0])
    let caller = try directory.access.authorize(secret, in: id)
    return (try directory.room(id), caller)
  }

  func dispatcher() throws(Refusal) -> Dispatcher {
    let (room, caller) = try room()
    return Dispatcher(
      directory: directory, room: room, caller: caller, network: exchange.request.network)
  }

  /// Each room that the caller is in. Nil for the admin token, which opens them all.
  func seats() throws(Refusal) -> [(room: LiveRoom, caller: Caller)]? {
    try directory.access.callers(holding: secret)?.compactMap { id, caller in
      directory.rooms[id].map { ($0, caller) }
    }
  }

  /// Whether any room that the caller is in gives a right. The admin token has them all.
  func hasSeat(where gives: (LiveRoom, Caller) -> Bool) throws(Refusal) -> Bool {
    try seats()?.contains { gives($0, $1) } ?? true
  }

  /// The library is for those who can queue from it or request from it.
  func requireLibrary() throws(Refusal) {
    guard
      try hasSeat(where: { !$0.saved.isOpen && $0.model.showsLibrary(to: $1) })
    else {
      throw Refusal(
        .forbidden,
        "The library is for DJs, and for listeners where requests are on. Open rooms have none.")
    }
  }

  /// For what guests do not see of the library, and for changing it. Returns the rooms that give the
  /// right, or nil for the admin.
  @discardableResult func requireLibraryAsDJ() throws(Refusal) -> [RoomID]? {
    let rooms = try seats()?.filter { !$0.saved.isOpen && $1.role >= .dj }.map(\.room.id)
    guard rooms != [] else {
      throw Refusal(.forbidden, "Only a DJ, a host or the admin may do that with the library.")
    }
    return rooms
  }

  func charge(_ activity: Activity, count: Int = 1) throws(Refusal) {
    let payers = directory.access.payers(of: secret, at: exchange.request.network)
    try directory.throttle.charge(activity, count: count, to: payers, now: EventLoop.now)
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

  /// For a picture. Its key changes with it, so an address that holds the key never goes stale.
  func answer(jpeg: Result<[UInt8], Refusal>, key: String) {
    let caching = text("key") == key ? "max-age=31536000, immutable" : "no-cache"
    exchange.respond(with: jpeg, type: "image/jpeg", caching: "private, \(caching)")
  }

  func holds(pictureKey: String) -> Bool {
    text("key").map { Digest(of: $0) == Digest(of: pictureKey) } ?? false
  }

  func pictureSize() throws(Refusal) -> Int { try count("size", in: 16...2048) ?? 512 }

  func window() throws(Refusal) -> (offset: Int, limit: Int) {
    (
      try count("offset") ?? 0,
      try count("limit", in: 0...Self.maxPageSize) ?? Self.defaultPageSize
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
