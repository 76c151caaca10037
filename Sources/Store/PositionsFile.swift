package import Core
import Posix

/// Where a room that is playing was at one instant.
package struct RoomPosition: Sendable {
  package let room: RoomID
  package let entry: QueueEntry
  package let position: MediaTime
  package let instant: ServerInstant

  package init(room: RoomID, entry: QueueEntry, position: MediaTime, instant: ServerInstant) {
    self.room = room
    self.entry = entry
    self.position = position
    self.instant = instant
  }
}

/// The file that takes the playing rooms' positions every second, which spares the database a write
/// each time. A position counts only if it is newer than the room's row.
final class PositionsFile {
  /// A record is four numbers and two ids. It never spans two sectors, so a power cut cannot tear it.
  private static let recordBytes = 64
  private static let numberBytes = 32
  private static let idBytes = 16
  static let maxBytes = 64 << 20

  private let path: Path
  private var mapping: MappedFile?

  init(_ path: Path) {
    self.path = path
  }

  /// `run` is a random number for this run, as each run's server time starts again at zero.
  func write(_ positions: [RoomPosition], run: Int) throws(Failure) {
    var bytes: [UInt8] = []
    for each in positions {
      let numbers = [
        Int64(run), each.instant.sinceOrigin.nanoseconds, Int64(each.entry.id.number),
        each.position.span?.nanoseconds ?? 0,
      ]
      bytes += numbers.map(\.littleEndian).withUnsafeBytes { [UInt8]($0) }
      for id in [each.room.text, each.entry.track.text] {
        bytes += (Array(id.utf8) + repeatElement(0, count: Self.idBytes)).prefix(Self.idBytes)
      }
    }
    try Failure.explaining("cannot write \(path.text.quoted)") { () throws(Failure) in
      if mapping?.size ?? 0 < bytes.count { mapping = try MappedFile(path, minSize: bytes.count) }
      try mapping?.write(bytes)
    }
  }

  /// By room. A room may have several, as the file's end keeps the records of earlier writes.
  func read() -> [RoomID: [(run: Int, at: RoomPosition)]] {
    let bytes = (try? File(path).contents(limit: Self.maxBytes)) ?? []
    var found: [RoomID: [(run: Int, at: RoomPosition)]] = [:]
    for start in stride(from: 0, through: bytes.count - Self.recordBytes, by: Self.recordBytes) {
      func number(_ index: Int) -> Int64 {
        bytes.withUnsafeBytes {
          Int64(littleEndian: $0.loadUnaligned(fromByteOffset: start + 8 * index, as: Int64.self))
        }
      }
      func id(_ index: Int) -> String {
        let field = bytes[(start + Self.numberBytes + Self.idBytes * index)...].prefix(Self.idBytes)
        return String(decoding: field.prefix { $0 != 0 }, as: UTF8.self)
      }
      let position = RoomPosition(
        room: RoomID(id(0)),
        entry: QueueEntry(id: EntryID(UInt32(clamping: number(2))), track: TrackID(id(1))),
        position: MediaTime(TimeSpan(nanoseconds: max(number(3), 0))),
        instant: .origin + TimeSpan(nanoseconds: number(1)))
      found[position.room, default: []].append((Int(number(0)), position))
    }
    return found
  }
}
