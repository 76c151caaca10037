import Core
import Crypto
import Rooms
import Store
import Transport
import Wire

/// What is going on in one room.
@MainActor
struct RoomRoutes {
  let dispatcher: IntentDispatcher

  var all: [Route] {
    [
      Route("GET", "rooms/*", show), Route("POST", "rooms/*/intents", submit).paced(as: nil),
      Route("GET", "rooms/*/chat", showChat), Route("GET", "rooms/*/requests", listRequests),
      Route("GET", "rooms/*/members", listMembers).paced(as: .listing),
      Route("GET", "rooms/*/bans", listBans).paced(as: .listing),
      list("queue") { $0.upcoming(offset: $1, limit: $2) },
      list("history") { $0.history(offset: $1, limit: $2) },
    ]
  }

  private func list(_ name: String, _ page: @escaping (PartyView, Int, Int) -> JSON) -> Route {
    Route("GET", "rooms/*/" + name) { call throws(Refusal) in
      let room = try call.room().room
      let (offset, limit) = try call.window()
      call.answer(page(PartyView(room.view), offset, limit))
    }
  }

  private func show(_ call: Call) throws(Refusal) {
    let room = try call.room().room
    let (offset, limit) = try call.window()
    let isWhole = call.text("offset") == nil && call.text("limit") == nil
    // A long queue is megabytes, and counts as a call for each page of it.
    if isWhole {
      try call.charge(
        .read, count: min(room.model.listedPlayback.queue.entries.count / limit, 250))
    }
    let queue =
      isWhole
      ? room.broadcast.cache.wholeQueue(of: room.model)
      : room.view.queue(offset: offset, limit: limit)
    call.answer(room.view.full(id: room.id.text, queue: queue))
  }

  private func submit(_ call: Call) throws(Refusal) {
    let (room, caller) = try call.room()
    let origin = IntentDispatcher.Origin(
      room: room, caller: caller, network: call.exchange.request.network)
    let fields = try call.fields()
    let id = try fields.intentID()
    dispatcher.submit(try RoomIntent(fields), id: id, from: origin) { outcome in
      switch outcome {
      case .refused(let refusal): call.exchange.respond(HTTPResponse(refusal))
      case .applied: call.answerWhenSaved(outcome.json(id: id))
      case .accepted, .superseded: call.answer(outcome.json(id: id))
      }
    }
  }

  private func showChat(_ call: Call) throws(Refusal) {
    let view = PartyView(try call.room().room.view)
    let after = try call.count("after") ?? 0
    let before = try call.count("before") ?? .max
    call.answer(view.chat(after: after, before: before, limit: try call.window().limit))
  }

  private func listRequests(_ call: Call) throws(Refusal) {
    let (room, caller) = try call.room()
    let (offset, limit) = try call.window()
    let view = PartyView(room.view)
    call.answer(
      view.requests(offset: offset, limit: limit).merged(with: [
        "votes": view.votes(of: caller.sender)
      ]))
  }

  private func listMembers(_ call: Call) throws(Refusal) {
    var members = try call.room().room.model.roster.everyone
    if let query = call.text("q")?.plainLine(limit: String.maxNameLength).lowercased() {
      members.removeAll { $0.profile.name.lowercased().utf8.firstRange(of: query.utf8) == nil }
    }
    try answer(call, with: members)
  }

  private func listBans(_ call: Call) throws(Refusal) {
    let (room, caller) = try call.room()
    try caller.require(.host, to: "see who is banned")
    try answer(call, with: call.access.banned(from: room.id))
  }

  private func answer(_ call: Call, with members: [Member]) throws(Refusal) {
    let (offset, limit) = try call.window()
    call.answer([
      "total": JSON(members.count),
      "members": .array(members.dropFirst(offset).prefix(limit).map(\.json)),
    ])
  }
}
