import Core
import Rooms
import Wire

/// The commands that read a room's queue.
@MainActor
enum QueueListings {
  static let all = [
    Command("playlistinfo", 0...1, reply: byPlace), Command("playlistid", 0...1, reply: byID),
    Command("playlist", 0...0, reply: addresses), Command("plchanges", 1...2, reply: changes),
    Command("plchangesposid", 1...2, reply: changes),
    Command("playlistfind", 1...Int.max, reply: find),
    Command("playlistsearch", 1...Int.max, reply: find),
  ]

  static func songs(at places: [Int], in queue: QueueView, _ call: Call) -> Reply {
    let uri = call.addressing
    return Reply(each: places) { place, writer in
      let entry = queue.entries[place]
      writer.song(call.room.track(entry.track), at: uri(entry.track))
      writer.field("Pos", place)
      writer.field("Id", entry.id.number)
    }
  }

  private static func byPlace(_ call: Call) throws(Refusal) -> Reply {
    let queue = call.queue
    return songs(
      at: Array(try MPDArgument.places(call.argument(0), among: queue.entries.count)), in: queue,
      call)
  }

  private static func byID(_ call: Call) throws(Refusal) -> Reply {
    guard let id = call.argument(0) else { return try byPlace(call) }
    return songs(at: [try call.queue.place(ofID: id)], in: call.queue, call)
  }

  private static func addresses(_ call: Call) -> Reply {
    let (entries, uri) = (call.queue.entries, call.addressing)
    return Reply(parts: entries.indices) { $1.field("\($0):file", uri(entries[$0].track)) }
  }

  private static func changes(_ call: Call) throws(Refusal) -> Reply {
    let queue = call.queue
    let history = call.service.versions(of: call.room, queue)
    let known = try MPDArgument.whole(call.arguments[0], in: -1...Int(UInt32.max))
    let range = try call.argument(1).map(MPDArgument.range) ?? queue.entries.indices
    let places = range.clamped(to: queue.entries.indices).filter {
      history.versions[$0] > known || known > history.newest
    }
    guard call.name == "plchangesposid" else { return songs(at: places, in: queue, call) }
    return Reply(each: places) { place, writer in
      writer.field("cpos", place)
      writer.field("Id", queue.entries[place].id.number)
    }
  }

  /// Each entry is tested only when its part of the answer is due, so a long queue holds nothing up.
  private static func find(_ call: Call) throws(Refusal) -> Reply {
    let matches = try MPDFilter(call.arguments[...], ignoresCase: call.name == "playlistsearch")
      .predicate
    let (queue, uri) = (call.queue, call.addressing)
    return Reply(parts: queue.entries.indices) { place, writer in
      let id = queue.entries[place].track
      guard let track = call.room.track(id), matches(track, uri(id), 0) else { return }
      var song = songs(at: [place], in: queue, call)
      _ = song.writeNext(to: &writer)
    }
  }
}
