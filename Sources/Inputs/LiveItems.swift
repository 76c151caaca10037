import Audio
package import Core
package import Posix
package import Rooms
package import Runtime

/// The live items that are running or still being heard, and their share of the disk.
@MainActor
package final class LiveItems {
  /// Left free on the disk, besides what the items may take.
  private static let diskReserve = 256 << 20

  package private(set) var running: [TrackID: LiveItem] = [:]
  let folder: Path
  private let limits: Limits
  private let rooms: RoomRegistry
  private let scheduler: any Scheduler
  /// Items that had ended and were not in use at the last sweep.
  private var unused: Set<TrackID> = []
  private lazy var timer = scheduler.makeTimer { [unowned self] in sweep() }

  /// `folder` is emptied.
  package init(in folder: Path, limits: Limits, rooms: RoomRegistry, scheduler: any Scheduler)
    throws(Failure)
  {
    self.folder = folder
    self.limits = limits
    self.rooms = rooms
    self.scheduler = scheduler
    try Folder.create(folder)
    for name in try Folder.visibleNames(in: folder) { File.remove(folder / name) }
  }

  /// Anyone can create an open room, so together those get only half of the places.
  func checkSpace(forOpenRoom: Bool = false) throws(Refusal) {
    // An item that has had sound holds its memory until it is swept.
    let count = running.values.count {
      $0.kind != .input && (!$0.buffer.hasEnded || $0.buffer.end > .zero)
    }
    guard count < limits.liveItems / (forOpenRoom ? 2 : 1) else {
      throw Refusal(
        .busy, "The server is at its limit of live sources and stations.", wait: .seconds(30))
    }
  }

  /// The item stays until its buffer has ended and no room plays it.
  func add(_ item: LiveItem) {
    if running.isEmpty { timer.fire(after: .seconds(1), repeating: true) }
    running[item.id] = item
    unused.remove(item.id)
  }

  func remove(_ id: TrackID) { running.removeValue(forKey: id)?.buffer.dropPast() }

  /// Gives an item that a room is about to play its place on disk. Without one, it keeps only the
  /// seconds that are in memory.
  func keepPast(of id: TrackID) {
    guard let item = running[id], item.diskBytes == nil else { return }
    let claimed = running.values.compactMap(\.diskBytes).reduce(0, +)
    let free = ((try? Folder.freeBytes(in: folder)) ?? 0) - Self.diskReserve
    let allowed = min(limits.liveMegabytes << 20, free) - claimed
    let seconds = min(allowed / LiveBuffer.bytesPerSecond, LiveBuffer.keptSeconds + 2)
    let file =
      seconds < 60 ? nil : try? RingFile(in: folder, capacity: seconds * LiveBuffer.bytesPerSecond)
    item.diskBytes = file?.capacity ?? 0
    if let file { item.buffer.keepPast(in: file) }
  }

  /// How long `room` must wait until the item is as far ahead as its live delay. Zero if it can start.
  func wait(for item: LiveItem, in room: RoomController) -> TimeSpan {
    guard let window = room.liveWindows[item.id], !window.hasEnded else { return .zero }
    return max((.zero - window.live - LiveWindow.tolerance).span ?? .zero, .zero)
  }

  private func sweep() {
    let inUse = rooms.tracksInUse
    let ended = Set(running.filter { $1.buffer.hasEnded && !inUse.contains($0) }.keys)
    // An item that has just ended may still be about to take its room over.
    for id in ended.intersection(unused) { remove(id) }
    unused = ended
    if running.isEmpty { timer.cancel() }
  }
}
