import Core
import Crypto
import Library
import Transport
import Wire

/// The routes under `/api`.
@MainActor
struct API {
  private static let defaultPageSize = 100
  private static let largestPageSize = 500

  let directory: Directory
  let library: MusicLibrary

  func listTracks(_ request: HTTPRequest) throws(Refusal) -> JSON {
    try directory.access.requireLibraryAccess(request.secret)
    let found = library.catalog.search(
      request.query["q"]?.plainLine(limit: 200) ?? "", offset: try request.count("offset") ?? 0,
      limit: try request.count("limit", upTo: Self.largestPageSize) ?? Self.defaultPageSize)
    return [
      "scanning": JSON(library.isScanning), "pending": JSON(0), "total": JSON(found.total),
      "tracks": .array(found.page.map(\.listing)),
    ]
  }

  func createRoom(_ request: HTTPRequest) throws(Refusal) -> JSON {
    try directory.access.requireAdmin(request.secret)
    let name = request.body.isEmpty ? nil : try fields(of: request).displayName()
    let (room, keys) = try directory.createRoom(named: name ?? "Room")
    return [
      "id": JSON(room.id.text), "listenKey": JSON(keys.listener), "djKey": JSON(keys.dj),
      "hostKey": JSON(keys.host),
    ]
  }

  func showRoom(_ id: RoomID, _ request: HTTPRequest) throws(Refusal) -> JSON {
    _ = try directory.access.authorize(request.secret, in: id)
    let room = try directory.room(id)
    let (offset, limit) = (
      try request.count("offset"), try request.count("limit", upTo: Self.largestPageSize)
    )
    let queue =
      offset == nil && limit == nil
      ? room.wholeQueue : room.view.queue(offset: offset ?? 0, limit: limit ?? Self.defaultPageSize)
    return room.view.full(id: id.text, queue: queue)
  }

  func submitIntent(to id: RoomID, _ request: HTTPRequest) throws(Refusal) -> JSON {
    let (sender, role) = try directory.access.authorize(request.secret, in: id)
    let room = try directory.room(id)
    let fields = try fields(of: request)
    let intentID = try fields.intentID()
    let outcome = directory.submit(
      try RoomIntent(fields), id: intentID, to: room, from: sender, role: role)
    if case .refused(let refusal) = outcome { throw refusal }
    return outcome.json(id: intentID)
  }

  func listSpeakers(_ request: HTTPRequest) throws(Refusal) -> JSON {
    try directory.access.requireAdmin(request.secret)
    return ["speakers": .array(directory.speakers.listing)]
  }

  func assignSpeaker(_ id: MemberID, _ request: HTTPRequest) throws(Refusal) -> JSON {
    try directory.access.requireAdmin(request.secret)
    try directory.speakers.assign(id, to: fields(of: request).assignedRoom())
    return try listSpeakers(request)
  }

  private func fields(of request: HTTPRequest) throws(Refusal) -> Fields {
    try Fields(parsing: request.body, limits: directory.limits)
  }
}

extension HTTPRequest {
  fileprivate var secret: Digest? {
    let words = headers[.authorization]?.split(separator: " ") ?? []
    guard words.count == 2, words[0].lowercased() == "bearer" else { return nil }
    return Digest(of: String(words[1]))
  }

  /// Nil if the parameter is missing or blank.
  fileprivate func count(_ name: String, upTo most: Int = Int(Int32.max)) throws(Refusal) -> Int? {
    guard let text = query[name], !text.isEmpty else { return nil }
    guard let number = Int(text), (0...most).contains(number) else {
      throw Refusal(.invalidField, "\"\(name)\" must be a whole number from 0 to \(most).")
    }
    return number
  }
}
