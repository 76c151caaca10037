package import Core

/// The text messages that the server sends on a socket.
package enum ServerMessage {
  /// A speaker gets neither key nor token, and has no room until it is given one.
  case welcome(
    room: (id: RoomID, name: String, listenKey: String?)? = nil, member: Member? = nil,
    token: String? = nil, codec: Codec? = nil, clock: String, site: Site)
  case home(JSON)
  case time(sent: Double, received: ServerInstant, replied: ServerInstant)
  case state(RoomView)
  case position(Segment, at: ServerInstant)
  case members(Roster)
  case tally(PartyView)
  case queue(PartyView)
  case requests(PartyView)
  case votes(PartyView, of: Sender)
  case chat(PartyView, after: Int?)
  /// This socket's own member has changed.
  case you(Member)
  case score(RoomView, of: MemberID)
  case result(IntentID, Outcome)
  case skipped(TrackID, title: String, reason: String)
  case request(TrackID, title: String, RequestFate)
  case error(Refusal)

  package var json: JSON {
    switch self {
    case .welcome(let room, let member, let token, let codec, let clock, let site):
      [
        "type": "welcome", "protocol": JSON(protocolVersion),
        "room": room.map { ["id": JSON($0.text), "name": JSON($1), "listenKey": JSON($2)] }
          ?? .null,
        "member": member?.json ?? .null,
        "token": JSON(token), "codec": JSON(codec?.rawValue), "clock": JSON(clock),
        "page": JSON(site.page), "securePort": JSON(site.securePort),
      ]
    case .time(let sent, let received, let replied):
      [
        "type": "time", "sent": JSON(sent), "received": JSON(received.seconds),
        "replied": JSON(replied.seconds),
      ]
    case .state(let view):
      Self.message("state", view.state)
    case .home(let fields): Self.message("home", fields)
    case .tally(let view): Self.message("tally", view.tally)
    case .queue(let view): Self.message("queue", view.upcoming())
    case .requests(let view): Self.message("requests", view.requests())
    case .votes(let view, let sender): Self.message("votes", view.votes(of: sender))
    case .chat(let view, let after): Self.message("chat", view.chatUpdate(after: after))
    case .position(let segment, let instant):
      [
        "type": "position", "playing": JSON(segment.isPlaying),
        "position": JSON(segment.position(at: instant).seconds), "at": JSON(instant.seconds),
        "entry": JSON(segment.entry?.id.number),
      ]
    case .members(let roster):
      [
        "type": "members", "count": JSON(roster.count),
        "members": .array(roster.listing.map(\.json)),
      ]
    case .you(let member):
      ["type": "you", "member": member.json]
    case .score(let view, let member):
      ["type": "score", "score": QuizView(view)?.score(of: member) ?? .null]
    case .result(let id, let outcome):
      Self.message("result", outcome.json(id: id))
    case .skipped(let track, let title, let reason):
      [
        "type": "notice", "code": "track_skipped", "track": JSON(track.text),
        "message": JSON("Skipped \(title.quoted): \(reason)."), "title": JSON(title),
      ]
    case .request(let track, let title, let fate):
      [
        "type": "notice", "code": JSON(fate.rawValue), "track": JSON(track.text),
        "message": JSON("Your request \(title.quoted) \(fate.verb)."), "title": JSON(title),
      ]
    case .error(let refusal):
      Self.message("error", refusal.json)
    }
  }

  private static func message(_ type: JSON, _ fields: JSON) -> JSON {
    (["type": type] as JSON).merged(with: fields)
  }
}

extension RequestFate {
  fileprivate var verb: String {
    switch self {
    case .accepted: "is in the queue"
    case .declined: "was declined"
    case .playing: "is playing"
    case .restored: "is waiting again"
    }
  }
}
