import Wire

/// A room as a `state` message or the room's route describes it.
struct RoomState {
  private let fields: JSON
  let isPlaying: Bool

  init?(_ fields: JSON) {
    guard let isPlaying = fields["playing"]?.flag else { return nil }
    self.fields = fields
    self.isPlaying = isPlaying
  }

  var entry: Double? { fields["entry"]?.number }
  var isSeeking: Bool { fields["seeking"]?.flag ?? false }
  var position: Double { fields["position"]?.number ?? 0 }
  /// The server time at which `position` holds.
  var instant: Double { fields["at"]?.number ?? 0 }
  var volume: Double? { fields["options"]?["volume"]?.number }
  /// The last thing that anyone did to playback.
  var action: JSON? { fields["action"] }

  /// Whether the room is playing, or its quiz is going on. A quiz is silent between its clips.
  var isRunning: Bool { quiz.map { $0["paused"]?.flag != true } ?? isPlaying }

  /// Nil unless a quiz is being played.
  private var quiz: JSON? {
    fields["quiz"].flatMap {
      $0 == .null || ["lobby", "finished"].contains($0["phase"]?.text) ? nil : $0
    }
  }

  private var quizLine: String? {
    guard let quiz else { return nil }
    let verb = quiz["paused"]?.flag == true ? "is paused" : "is on"
    return
      "A quiz \(verb): question \(quiz["question"]?.count ?? 0) of \(quiz["count"]?.count ?? 0)."
  }

  var status: Report {
    let names = ["name", "playing", "position", "duration", "entry", "track", "seeking", "repeat"]
    let json = (names + ["queueIndex", "queueLength", "leader", "sleep"]).reduce([:] as JSON) {
      $0.merged(with: [$1: fields[$1] ?? .null])
    }
    return Report(
      lines: [line()], json: json.merged(with: ["volume": JSON(volume), "quiz": JSON(quiz != nil)]))
  }

  var queue: Report {
    let entries = fields["queue"]?.elements ?? []
    let width = String(entries.count).count
    let lines = entries.enumerated().map { index, item in
      let isCurrent = entry != nil && item["id"]?.number == entry
      let number = String(index + 1)
      let place = String(repeating: " ", count: width - number.count) + number
      let parts = [
        "\(isCurrent ? ">" : " ") \(place)", DisplayText.track(item["track"]),
        item["track"]?["duration"]?.number.map(DisplayText.clock),
        DisplayText.author(item["addedBy"]).map { "(added by \($0))" },
      ]
      return parts.compactMap(\.self).joined(separator: "  ")
    }
    return Report(
      lines: lines.isEmpty ? [quizLine ?? "The queue is empty."] : lines,
      json: ["entry": JSON(entry), "queue": .array(entries)])
  }

  /// Without a `verb`, the line starts with "Playing" or "Paused".
  func line(verb: String? = nil) -> String {
    guard entry != nil else { return quizLine ?? "Nothing is playing." }
    let times = [position, fields["duration"]?.number].compactMap { $0.map(DisplayText.clock) }
    let parts = [
      verb ?? (isPlaying ? "Playing" : "Paused"), DisplayText.track(fields["track"]),
      times.joined(separator: " / "),
    ]
    let leader = fields["leader"]?["name"]?.line().map { ["(with \($0))"] } ?? []
    return (parts + leader + (isSeeking ? ["(seeking)"] : [])).joined(separator: "  ")
  }
}
