import Wire

/// Turns a socket's messages into what is worth a line.
struct Commentary {
  /// In seconds. A state's position strays from the last one's course by a splice's lead at most.
  private static let smallestJump = 1.0
  /// More than the history that a server sends at a join.
  private static let chatMemory = 1000

  private var last: RoomState?
  /// Ids alone may start again with the server.
  private var shownChat: [[Double?]] = []

  mutating func reports(on message: JSON) -> [Report] {
    switch message["type"]?.text {
    case "welcome":
      // What happened during an outage is unknown, so start from a status again.
      last = nil
      return []
    case "state": return RoomState(message).flatMap { change(to: $0) }.map { [$0] } ?? []
    case "chat": return (message["messages"]?.elements ?? []).compactMap { chat($0) }
    default: return []
    }
  }

  private mutating func change(to state: RoomState) -> Report? {
    guard let old = last else {
      last = state
      return Self.report("status", of: state)
    }
    guard !state.isSeeking else { return nil }
    last = state
    // The same action stays in the state when a track ends by itself.
    let action = state.action?["serial"] == old.action?["serial"] ? nil : state.action
    let author = action?["by"]
    if state.entry != old.entry { return Self.report("track", of: state, by: author) }
    if state.isPlaying != old.isPlaying {
      return Self.report(state.isPlaying ? "play" : "pause", of: state, by: author)
    }
    let expected = old.position + (old.isPlaying ? state.instant - old.instant : 0)
    guard action?["type"] == "seek" || abs(state.position - expected) >= Self.smallestJump else {
      return nil
    }
    return Self.report("seek", of: state, verb: "Jumped", by: author)
  }

  private mutating func chat(_ message: JSON) -> Report? {
    let identity = [message["id"]?.number, message["date"]?.number]
    guard let text = message["text"]?.line(limit: 2000), !shownChat.contains(identity) else {
      return nil
    }
    shownChat = shownChat.suffix(Self.chatMemory - 1) + [identity]
    return Report(
      lines: ["<\(Wording.author(message["from"]) ?? "Someone")> \(text)"],
      json: [
        "event": "chat", "id": message["id"] ?? .null, "from": message["from"] ?? .null,
        "text": message["text"] ?? .null, "date": message["date"] ?? .null,
      ])
  }

  private static func report(
    _ event: String, of state: RoomState, verb: String? = nil, by author: JSON? = nil
  ) -> Report {
    let credit = Wording.author(author).map { "  (by \($0))" } ?? ""
    let heading: JSON = ["event": JSON(event), "by": author ?? .null]
    return Report(
      lines: [state.line(verb: verb) + credit], json: heading.merged(with: state.status.json))
  }
}
