import Core
import Runtime
import Transport
import Wire

/// Runs commands in one room, over HTTP.
struct RemoteRoom {
  /// A seek takes milliseconds, unless a disk has to spin up.
  private static let timeToSettle = TimeSpan.seconds(2)
  private static let pollInterval = TimeSpan.milliseconds(40)
  private static let candidateCount = 100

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
    case .add(let query, let playsNext): try add(query, playsNext: playsNext)
    case .volume(let percent): try volume(percent)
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
  private func send(_ intent: JSON) throws(RemoteError) -> JSON {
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

  private func add(_ query: String, playsNext: Bool) throws(RemoteError) -> Report {
    let found = try api.call("/api/tracks?limit=\(Self.candidateCount)&q=\(query.percentEscaped)")
    guard let track = BestMatch.of(found["tracks"]?.elements ?? [], for: query),
      let id = track["id"]
    else {
      let caveat = found["scanning"]?.flag == true ? " The library is still being scanned." : ""
      throw RemoteError(code: "no_match", message: "Nothing matches \(query.quoted).\(caveat)")
    }
    func report(_ verb: String, outcome: JSON) -> Report {
      Report(
        lines: ["\(verb)  \(DisplayText.track(track))"], json: ["outcome": outcome, "track": track])
    }
    do throws(RemoteError) {
      try send(["type": "enqueue", "tracks": .array([id]), "next": JSON(playsNext)])
      return report(playsNext ? "Added next" : "Added", outcome: "added")
    } catch {
      guard error.code == Refusal.Code.forbidden.rawValue else { throw error }
      try send(["type": "request", "track": id])
      return report("Requested", outcome: "requested")
    }
  }

  private func volume(_ percent: Int?) throws(RemoteError) -> Report {
    if let percent { try send(["type": "setOptions", "volume": JSON(Double(percent) / 100)]) }
    guard let volume = try state().volume else {
      throw .badAnswer("This server's rooms have no volume.")
    }
    return Report(lines: ["Volume \(DisplayText.percent(volume))"], json: ["volume": JSON(volume)])
  }
}
