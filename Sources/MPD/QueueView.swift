import Core
import Rooms
import Wire

/// A room's queue as MPD's clients see it. Where the room plays live sound or a leader's music, that is
/// one more entry at the end, as a client can only show a current song that is in the queue.
@MainActor
struct QueueView {
  private static let outsideEntry = EntryID(UInt32(Int32.max))

  let entries: [QueueEntry]
  /// The place of what is playing.
  let current: Int?
  /// What is heard once every pending intent has taken effect.
  let here: Segment
  let next: Int?

  init(of room: RoomController, now: ServerInstant) {
    let queue = room.model.listedPlayback.queue
    here = room.heard.model.visiblePlayback.destination(now: now)
    if room.leader != nil || room.model.live.isOn {
      let outside = here.entry.map { [QueueEntry(id: Self.outsideEntry, track: $0.track)] }
      entries = queue.entries + (outside ?? [])
      current = outside == nil ? nil : queue.entries.count
      next = nil
    } else {
      entries = queue.entries
      current = here.entry.flatMap { queue.index(of: $0.id) }
      next = here.entry.flatMap { queue.neighbour(of: $0.id, .forward) }.flatMap {
        queue.index(of: $0.id)
      }
    }
  }

  /// A room has no stop of its own. It counts as stopped while it rests at a start or at the queue's end.
  var state: String {
    if current == nil { return "stop" }
    return here.isPlaying ? "play" : here.isQueueEnd || here.position == .zero ? "stop" : "pause"
  }

  func place(_ text: String) throws(Refusal) -> Int {
    let place = try MPDArgument.whole(text)
    guard place < entries.count else { throw MPDArgument.badIndex }
    return place
  }

  func place(ofID text: String) throws(Refusal) -> Int {
    let number = try MPDArgument.whole(text)
    guard let place = entries.firstIndex(where: { $0.id.number == number }) else {
      throw Refusal(.unknownEntry, "No such song")
    }
    return place
  }
}

/// Gives a room's queue the version numbers by which a client asks what has changed.
struct QueueVersions {
  private(set) var newest: Int
  /// For each place in the queue, the version in which it last changed.
  private(set) var versions: [Int] = []
  private var entries: [QueueEntry] = []
  private var liveTitle: String?

  /// Starting from the date keeps the numbers rising across a restart.
  init(date: Int) {
    newest = date % (1 << 30)
  }

  /// Live sound changes its title while its entry stays.
  @MainActor mutating func update(to queue: QueueView, liveTitle new: String?) {
    let old = exchange(&entries, with: queue.entries)
    let retitled = exchange(&liveTitle, with: new) == new ? nil : queue.current
    guard old != entries || retitled != nil else { return }
    newest += 1
    versions = entries.indices.map { place in
      place < old.count && old[place] == entries[place] && place != retitled
        ? versions[place] : newest
    }
  }
}
