import Audio
package import Core
package import Posix
package import Rooms
package import Runtime
package import Transport

/// Serves each room as an endless MP3 stream, for players that know nothing of Tutti. Such a player
/// buffers as it likes, so it is not in sync with the room.
@MainActor
package final class HTTPStreamOutput: RoomObserver {
  /// A room's readers are all written to in one turn of the loop, which this keeps short.
  private static let maxReadersPerRoom = 1000

  private let scheduler: any Scheduler
  private let worker: Worker
  /// Only the rooms that someone reads have one.
  private var feeds: [RoomID: MP3Feed] = [:]

  package init(scheduler: any Scheduler) throws(Failure) {
    self.scheduler = scheduler
    worker = try scheduler.makeWorker()
  }

  package var readerCount: Int { feeds.values.reduce(0) { $0 + $1.readerCount } }

  /// The status and headers to answer a new reader with.
  package func head(for room: RoomController, withTitles: Bool) throws(Refusal) -> HTTPResponse {
    guard feeds[room.id]?.readerCount ?? 0 < Self.maxReadersPerRoom else {
      throw Refusal(
        .roomFull, "The room's stream is full: it takes \(Self.maxReadersPerRoom) players.")
    }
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
