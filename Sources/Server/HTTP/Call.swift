import Core
import Crypto
import Library
import Media
import Music
import Podcasts
import Rooms
import Runtime
import Store
import Transport
import Wire

/// A request that has found its route.
@MainActor
struct Call {
  private static let defaultPageSize = 100
  private static let maxPageSize = 500

  /// What every route needs to check a caller and to answer.
  struct Context {
    let limits: Limits
    let registry: RoomRegistry
    let members: Members
    let limiter: RateLimiter
    let store: WriteBehindStore
  }

  let exchange: Exchange
  /// The parts of the path that the route's `*`s stand for.
  let arguments: [String]
  private let context: Context

  init(exchange: Exchange, arguments: [String], context: Context) {
    self.exchange = exchange
    self.arguments = arguments
    self.context = context
  }

  var limits: Limits { context.limits }
  var access: Access<Digest> { context.members.access }

  // MARK: The caller

  var secret: Digest? {
    let words = exchange.request.headers[.authorization]?.split(separator: " ") ?? []
    guard words.count == 2, words[0].lowercased() == "bearer" else { return nil }
    return Digest(of: String(words[1]))
  }

  var isAdmin: Bool { access.isAdmin(secret) }

  func requireAdmin() throws(Refusal) { try access.requireAdmin(secret) }

  /// The room that the path names first, and what the caller is in it.
  func room() throws(Refusal) -> (room: RoomController, caller: Caller) {
    try room(RoomID(arguments[0]))
  }

  func room(_ id: RoomID) throws(Refusal) -> (room: RoomController, caller: Caller) {
    var caller = try access.authorize(secret, in: id)
    caller.address = exchange.request.network
    return (try context.registry.room(id), caller)
  }

  /// Each room that the caller is in. Nil for the admin token, which opens them all.
  func rooms() throws(Refusal) -> [(room: RoomController, caller: Caller)]? {
    try access.callers(holding: secret)?.compactMap { id, caller in
      context.registry[id].map { ($0, caller) }
    }
  }

  /// Whether any room that the caller is in gives a right. The admin token has them all.
  func hasRoom(where gives: (RoomController, Caller) -> Bool) throws(Refusal) -> Bool {
    try rooms()?.contains { gives($0, $1) } ?? true
  }

  func libraryRights() throws(Refusal) -> LibraryRights {
    let grants = try rooms()?.map { room, caller in
      LibraryRights.Grant(
        room: room.id, role: caller.role, isOpenRoom: room.saved.isOpen,
        showsLibrary: room.model.showsLibrary(to: caller))
    }
    return LibraryRights(grants)
  }

  /// Who waits for this call's work. Anyone but a DJ of the library counts as a guest.
  var requester: Requester {
    Requester(
      isGuest: (try? libraryRights().allowsEditing) != true,
      name: exchange.request.network + (secret?.shortText ?? ""),
      isWaiting: { [exchange] in exchange.isAwaited })
  }

  func charge(_ activity: Activity, count: Int = 1) throws(Refusal) {
    let payers = access.payers(of: secret, at: exchange.request.network)
    try context.limiter.charge(activity, count: count, to: payers)
  }

  /// For a call that needs no key.
  func chargeAddress(_ activity: Activity) throws(Refusal) {
    try context.limiter.charge(activity, to: [.address(exchange.request.network)])
  }

  // MARK: The request

  func fields() throws(Refusal) -> Fields {
    try Fields(parsing: exchange.request.body, limits: limits)
  }

  /// The body's `name`, if there is a body.
  func displayName() throws(Refusal) -> String? {
    exchange.request.body.isEmpty ? nil : try fields().displayName()
  }

  /// A query parameter. This and the next three give nil if it is missing or blank.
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

  func choice<Choice: CaseIterable & RawRepresentable<String>>(_ name: String) throws(Refusal)
    -> Choice?
  {
    try Fields([name: JSON(text(name))]).choice(name)
  }

  /// The `q` parameter.
  var query: String { text("q")?.plainLine(limit: 200) ?? "" }

  func seconds(_ name: String) throws(Refusal) -> Double? {
    guard let text = text(name) else { return nil }
    guard let number = Double(text), (0...1e7).contains(number) else {
      throw Refusal(.invalidField, "\"\(name)\" must be a number of seconds from 0 to 10000000.")
    }
    return number
  }

  func holds(pictureKey: String) -> Bool {
    text("key").map { Digest(of: $0) == Digest(of: pictureKey) } ?? false
  }

  func pictureShape() throws(Refusal) -> PictureShape {
    .within(try count("size", in: 16...2048) ?? 512)
  }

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

  // MARK: The answer

  func answer(_ json: JSON) { exchange.respond(with: .success(json)) }

  func answer(result: Result<JSON, Refusal>) { exchange.respond(with: result) }

  /// A change is acknowledged only once it is on disk.
  func answerWhenSaved(_ json: JSON) {
    context.store.whenSaved { [exchange] refusal in
      exchange.respond(with: refusal.map(Result.failure) ?? .success(json))
    }
  }

  func refuseWhenSaved(_ refusal: Refusal) {
    context.store.whenSaved { [exchange] _ in exchange.respond(HTTPResponse(refusal)) }
  }

  /// A picture's key changes with it, so an address that holds the key never goes stale.
  func answer(jpeg: Result<[UInt8], Refusal>, key: String) {
    let caching = text("key") == key ? "max-age=31536000, immutable" : "no-cache"
    exchange.respond(with: jpeg, type: "image/jpeg", caching: "private, \(caching)")
  }

  /// Returns a handler that scales a podcast's picture and answers with it.
  func answerWithPicture(scaledBy covers: Covers, key: String) throws(Refusal)
    -> EpisodeDetails.PictureHandler
  {
    let shape = try pictureShape()
    return { result in
      do throws(Refusal) {
        let picture = try result.get()
        covers.picture(from: picture.file, chapter: picture.chapter, as: shape, for: requester) {
          answer(jpeg: $0, key: key)
        }
      } catch {
        answer(jpeg: .failure(error), key: key)
      }
    }
  }
}
