import Core
import Runtime
import Transport
import Wire

/// Runs commands in one room, over HTTP.
struct RemoteRoom {
  /// A seek takes milliseconds, unless a disk has to spin up.
  private static let timeToSettle = TimeSpan.seconds(2)
  private static let pollInterval = TimeSpan.milliseconds(40)
  /// This many ids fit into the largest message that a server takes by default.
  private static let maxTracksPerIntent = 3000

  let api: API
  let path: String

  func perform(_ command: RemoteCommand) throws(RemoteError) -> Report {
    switch command {
    case .status: try state().status
    case .queue: try state(withQueue: true).queue
    case .play: try changePlayback(["type": "play"])
    case .pause: try changePlayback(["type": "pause"])
    case .seek(.position(let seconds)):
      try changePlayback(["type": "seek", "position": JSON(seconds)])
    case .seek(.offset(let seconds)): try changePlayback(["type": "seek", "by": JSON(seconds)])
    case .next: try skip("next")
    case .previous: try skip("previous")
    case .toggle: try changePlayback(["type": try state().isRunning ? "pause" : "play"])
    case .clear: try edit("clear", done: "Cleared what was to come.")
    case .shuffle: try edit("shuffle", done: "Shuffled what is to come.")
    case .undo: try edit("undo", done: "Undone.")
    case .add(let wanted, let playsNext): try add(wanted, playsNext: playsNext)
    case .playNow(let wanted):
      try changePlayback(["type": "playNow", "tracks": .array(try match(wanted).tracks)])
    case .search(let query): try RemoteLibrary(api: api).search(query)
    case .list(let kind, let query): try RemoteLibrary(api: api).list(kind, query: query)
    case .volume(let change): try volume(change)
    case .say(let text):
      Report(lines: [], json: ["outcome": try send(["type": "chat", "text": JSON(text)])])
    }
  }

  func state(withQueue: Bool = false) throws(RemoteError) -> RoomState {
    guard let state = RoomState(try api.call(withQueue ? path : path + "?limit=0")) else {
      throw .badAnswer("The server's answer is not a room.")
    }
    return state
  }

  /// Returns the outcome.
  @discardableResult
  func send(_ intent: JSON) throws(RemoteError) -> JSON {
    guard let outcome = try api.call(path + "/intents", body: intent)["outcome"] else {
      throw .badAnswer("The server's answer has no outcome.")
    }
    return outcome
  }

  /// Waits for any seek that the intent starts, and reports the status after it.
  private func changePlayback(_ intent: JSON) throws(RemoteError) -> Report {
    try send(intent)
    let deadline = EventLoop.now + Self.timeToSettle
    var latest = try state()
    while latest.isSeeking, EventLoop.now < deadline {
      Terminal.pause(for: Self.pollInterval)
      latest = try state()
    }
    return latest.status
  }

  /// Naming the entry makes two people who skip at once skip one track.
  private func skip(_ type: String) throws(RemoteError) -> Report {
    let intent: JSON = ["type": JSON(type)]
    return try changePlayback(
      state().entry.map { intent.merged(with: ["from": JSON($0)]) } ?? intent)
  }

  private func edit(_ type: String, done: String) throws(RemoteError) -> Report {
    let outcome = try send(["type": JSON(type)])
    let line = outcome == "superseded" ? "Nothing of that edit is left to undo." : done
    return Report(lines: [line], json: ["outcome": outcome])
  }

  private func match(_ wanted: Wanted) throws(RemoteError) -> RemoteLibrary.Match {
    let match = try RemoteLibrary(api: api).bestMatch(for: wanted)
    guard match.tracks.count <= Self.maxTracksPerIntent else {
      throw RemoteError(
        code: Refusal.Code.tooLarge.rawValue,
        message:
          "\(match.text) is over the \(Self.maxTracksPerIntent) tracks that one command takes.")
    }
    return match
  }

  private func add(_ wanted: Wanted, playsNext: Bool) throws(RemoteError) -> Report {
    let match = try match(wanted)
    func report(_ verb: String, outcome: JSON) -> Report {
      Report(
        lines: ["\(verb)  \(match.text)"],
        json: ["outcome": outcome, match.kind.noun: match.item])
    }
    do throws(RemoteError) {
      try send(["type": "enqueue", "tracks": .array(match.tracks), "next": JSON(playsNext)])
      return report(playsNext ? "Added next" : "Added", outcome: "added")
    } catch {
      guard error.code == Refusal.Code.forbidden.rawValue, !match.kind.isCollection else {
        throw error
      }
      try send(["type": "request", "track": match.tracks[0]])
      return report("Requested", outcome: "requested")
    }
  }

  private func volume(_ change: VolumeChange?) throws(RemoteError) -> Report {
    if let new = try change?.applied(to: state().volume ?? 0) {
      try send(["type": "setOptions", "volume": JSON(new)])
    }
    guard let volume = try state().volume else {
      throw .badAnswer("This server's rooms have no volume.")
    }
    return Report(lines: ["Volume \(DisplayText.percent(volume))"], json: ["volume": JSON(volume)])
  }
}
