import Audio
package import Core
package import Posix
package import Rooms
package import Runtime
package import Transport

/// A player that is connected to a relay, which writes to it from its own copy of the stream.
@MainActor
package protocol RelayedReader: EndlessBody {
  func play(_ room: RoomID, withTitles: Bool)
}

/// Serves each room as an endless MP3 stream, for players that know nothing of Tutti. Such a player
/// buffers as it likes, so it is not in sync with the room.
@MainActor
package final class HTTPStreamOutput: RoomObserver {
  private let scheduler: any Scheduler
  private let worker: Worker
  /// Only the rooms that someone reads have one.
  private var feeds: [RoomID: MP3Feed] = [:]

  package init(scheduler: any Scheduler) throws(Failure) {
    self.scheduler = scheduler
    worker = try scheduler.makeWorker()
  }

  package var readerCount: Int { feeds.values.reduce(0) { $0 + $1.readerCount } }

  /// The latest of a room's stream, if anyone reads it, and when that stream began.
  package func backlog(of room: RoomID) -> (bytes: MP3Backlog, began: ServerInstant)? {
    feeds[room].map { ($0.readers.backlog, $0.began) }
  }

  package func checkSpace(in room: RoomID) throws(Refusal) { try feeds[room]?.readers.checkSpace() }

  /// The status and headers to answer a new reader with.
  package func head(for room: RoomController, withTitles: Bool) -> HTTPResponse {
    var headers = [
      ("Content-Type", "audio/mpeg"), ("Cache-Control", "no-store"),
      ("X-Content-Type-Options", "nosniff"),
      // Without this, nginx holds the stream back in its buffers.
      ("X-Accel-Buffering", "no"),
      ("icy-name", room.model.name.plainLine()),
      ("icy-br", "\(MP3StreamEncoder.kilobitsPerSecond)"),
    ]
    if withTitles { headers.append(("icy-metaint", "\(ICYFraming.interval)")) }
    return HTTPResponse(status: 200, headers: headers, body: [])
  }

  package func add(_ body: any EndlessBody, to room: RoomController, withTitles: Bool) {
    let feed =
      feeds[room.id]
      ?? MP3Feed(of: room, worker: worker, scheduler: scheduler) {
        [unowned self, id = room.id] in disconnectReaders(of: id)
      }
    feeds[room.id] = feed
    feed.add(body, withTitles: withTitles)
  }

  /// Ends the room's stream, as when its address has been replaced.
  package func disconnectReaders(of room: RoomID) {
    let feed = feeds.removeValue(forKey: room)
    feed?.close()
  }

  package func roomWasDeleted(_ id: RoomID) { disconnectReaders(of: id) }
}
