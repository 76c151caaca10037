import Core
import Rooms
import Wire

/// The commands that change a room's queue.
@MainActor
enum QueueEdits {
  static let all = [
    Command("add", 1...2, .steering, reply: add), Command("addid", 1...2, .steering, reply: add),
    Command("delete", 1...1, act: delete), Command("deleteid", 1...1, act: delete),
    Command("move", 2...2, act: move), Command("moveid", 2...2, act: move),
    Command("swap", 2...2, act: swap), Command("swapid", 2...2, act: swap),
    Command("clear", 0...0, act: clear), Command("shuffle", 0...1, act: shuffle),
  ]

  /// Returns the new entries. With no `position`, they go after what people have queued.
  @discardableResult static func enqueue(_ tracks: [TrackID], at position: String?, _ call: Call)
    throws(Refusal) -> [EntryID]
  {
    let before = call.queue
    let place = try position.map { text throws(Refusal) in
      try MPDArgument.position(text, among: before.entries.count, current: before.current)
    }
    guard tracks.count <= call.service.limits.queueEntries else {
      throw Refusal(
        .queueFull,
        "The queue holds \(call.service.limits.queueEntries) entries, not \(tracks.count).")
    }
    let lastNumber = call.room.queue.lastNumber
    try call.submit(.enqueue(tracks, next: false))
    let added = call.room.queue.entries.filter { $0.id.number > lastNumber && !$0.isFiller }.map(
      \.id)
    if let place, !added.isEmpty { try put(added, at: place, call) }
    return added
  }

  /// Runs a list's `add`s and `addid`s as one edit, as far as their addresses are known. Returns how many
  /// that was. One at a time, a long list would outlast its client's patience at the page's rate.
  static func add(together commands: [MPDCommand], _ call: Call) throws(Refusal) -> (
    count: Int, reply: Reply
  ) {
    var tracks = try call.tracks(at: commands[0].arguments[0])
    var starts = [0]
    for command in commands.dropFirst() where tracks.count <= call.service.limits.queueEntries {
      guard let more = try? call.tracks(at: command.arguments[0]) else { break }
      starts.append(tracks.count)
      tracks += more
    }
    let added = try enqueue(tracks, at: nil, call)
    let ids = zip(commands, starts).filter { $0.0.name == "addid" }.map {
      added.dropFirst($1).first?.number
    }
    return (starts.count, Reply(each: ids) { $1.field("Id", $0) })
  }

  private static func add(_ call: Call) throws(Refusal) -> Reply {
    let added = try enqueue(call.tracks(at: call.arguments[0]), at: call.argument(1), call)
    return Reply { $0.field("Id", call.name == "addid" ? added.first?.number : nil) }
  }

  /// The entries that an argument names, by an id or by a range of places.
  private static func entries(_ text: String, _ call: Call) throws(Refusal) -> [EntryID] {
    let queue = call.queue
    if call.name.hasSuffix("id") { return [queue.entries[try queue.place(ofID: text)].id] }
    return queue.entries[try MPDArgument.places(text, among: queue.entries.count)].map(\.id)
  }

  private static func delete(_ call: Call) throws(Refusal) {
    try call.submit(.remove(entries(call.arguments[0], call)))
  }

  private static func move(_ call: Call) throws(Refusal) {
    let chosen = try entries(call.arguments[0], call)
    let others = others(than: chosen, call)
    let playing = call.queue.here.entry
    let current = others.firstIndex { $0 == playing }
    try put(
      chosen, at: MPDArgument.position(call.arguments[1], among: others.count, current: current),
      call)
  }

  private static func swap(_ call: Call) throws(Refusal) {
    let queue = call.queue
    let places = try call.arguments.map(
      call.name == "swapid" ? queue.place(ofID:) : queue.place(_:))
    for (from, to) in zip(places, places.reversed()) {
      try put([queue.entries[from].id], at: to, call)
    }
  }

  /// `place` is counted among the other entries.
  private static func put(_ chosen: [EntryID], at place: Int, _ call: Call) throws(Refusal) {
    let others = others(than: chosen, call)
    guard let last = others.last else { return }
    try call.submit(
      .move(chosen, to: place < others.count ? .before(others[place].id) : .after(last.id)))
  }

  private static func others(than chosen: [EntryID], _ call: Call) -> [QueueEntry] {
    let isChosen = Set(chosen).contains
    return call.room.model.listedPlayback.queue.entries.filter { !isChosen($0.id) }
  }

  /// MPD's clear also stops, and removes what has been played.
  private static func clear(_ call: Call) throws(Refusal) {
    try call.caller.require(.dj, to: "clear the queue")
    let queue = call.room.model.listedPlayback.queue
    guard !queue.entries.isEmpty else { return }
    let isOwnMusic = call.room.leader == nil && !call.room.model.live.isOn
    let removal = Intent.remove(queue.entries.map(\.id))
    try call.room.model.check(removal, from: call.caller, now: call.now)
    if isOwnMusic { try call.submit(.pause) }
    try call.submit(removal)
  }

  private static func shuffle(_ call: Call) throws(Refusal) {
    let queue = call.queue
    let places = try MPDArgument.places(call.argument(0), among: queue.entries.count)
    guard places.lowerBound <= (queue.current ?? -1) + 1, places.upperBound == queue.entries.count
    else {
      throw Refusal(
        .invalidField, "A room shuffles all that is still to come, and no smaller part.")
    }
    try call.submit(.shuffle)
  }
}
