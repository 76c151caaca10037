import Wire

/// Turns a socket's messages into the events that `watch` prints.
struct EventReporter {
  /// In seconds. Without a seek, a position differs from the predicted one by a splice's lead at
  /// most.
  private static let minJump = 1.0
  /// More than the history that a server sends at a join.
  private static let maxShownChats = 1000

  private var last: RoomState?
  /// The id and date of each message shown. Ids alone can repeat after the server restarts.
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
    guard action?["type"] == "seek" || abs(state.position - expected) >= Self.minJump else {
      return nil
    }
    return Self.report("seek", of: state, verb: "Jumped", by: author)
  }

  private mutating func chat(_ message: JSON) -> Report? {
    let identity = [message["id"]?.number, message["date"]?.number]
    guard let text = message["text"]?.line(limit: 2000), !shownChat.contains(identity) else {
      return nil
    }
    shownChat = shownChat.suffix(Self.maxShownChats - 1) + [identity]
    return Report(
      lines: ["<\(DisplayText.author(message["from"]) ?? "Someone")> \(text)"],
      json: [
        "event": "chat", "id": message["id"] ?? .null, "from": message["from"] ?? .null,
        "text": message["text"] ?? .null, "date": message["date"] ?? .null,
      ])
  }

  private static func report(
    _ event: String, of state: RoomState, verb: String? = nil, by author: JSON? = nil
  ) -> Report {
    let credit = DisplayText.author(author).map { "  (by \($0))" } ?? ""
    let heading: JSON = ["event": JSON(event), "by": author ?? .null]
    return Report(
      lines: [state.line(verb: verb) + credit], json: heading.merged(with: state.status.json))
  }
}
