package import Core
import Crypto
import Posix
import Runtime
package import Store

/// A part of the server that keeps something for each room.
@MainActor
package protocol RoomObserver: AnyObject {
  func roomWasDeleted(_ id: RoomID)
  func memberWasBanned(_ member: MemberID, from room: RoomController)
}

extension RoomObserver {
  package func memberWasBanned(_ member: MemberID, from room: RoomController) {}
}

/// Creates, restores and deletes rooms, and gives each its tick.
@MainActor
package final class RoomManager {
  /// A room's helper process is ended when it has had nothing to do for this long.
  private static let idleHelperInterval = TimeSpan.seconds(60)

  private let registry: RoomRegistry
  private let dependencies: RoomController.Dependencies
  private let observers: [any RoomObserver]
  private let opusBitsPerSecond: Int
  private lazy var timer = dependencies.scheduler.makeTimer { [unowned self] in tick() }
  private lazy var helperTimer = dependencies.scheduler.makeTimer { [unowned self] in
    for room in registry.all { room.stopHelperIfIdle() }
  }

  package init(
    restoring saved: [SavedRoom], into registry: RoomRegistry,
    dependencies: RoomController.Dependencies, observers: [any RoomObserver],
    opusKilobits: Int
  ) {
    self.registry = registry
    self.dependencies = dependencies
    self.observers = observers
    opusBitsPerSecond = opusKilobits * 1000
    for room in saved { open(room) }
    Groups(registry: registry).restore(saved)
    timer.fire(after: .seconds(1), repeating: true)
    helperTimer.fire(after: Self.idleHelperInterval, repeating: true)
  }

  package func createRoom(
    named name: String, options: RoomOptions, isFirst: Bool = false, isOpen: Bool = false
  ) throws(Refusal) -> RoomController {
    let limits = dependencies.limits
    guard registry.all.count < limits.rooms else {
      throw Refusal(.tooManyRooms, "The server is at its limit of \(limits.rooms) rooms.")
    }
    guard !isOpen || registry.all.count(where: \.saved.isOpen) < limits.openRooms else {
      throw Refusal(.tooManyRooms, "The server is at its limit of \(limits.openRooms) open rooms.")
    }
    var snapshot = RoomSnapshot(
      name: name, bookmark: Bookmark(queue: Queue(limit: limits.queueEntries)))
    snapshot.options = options
    let expires = dependencies.scheduler.secondsSince1970 + 60 * limits.openRoomMinutes
    let room = open(
      SavedRoom(
        id: RoomID(Secret.text(length: 10)), keys: RoomKeys(), isFirst: isFirst,
        expires: isOpen ? expires : nil, snapshot: snapshot))
    room.save(durably: true)
    if !isFirst {
      dependencies.log.write(.info, "room_created", room: room.id, "Created \(name.quoted).")
    }
    return room
  }

  /// `reason` is a sentence for the members and the log.
  package func delete(_ room: RoomController, reason: String) {
    Groups(registry: registry).isolate(room)
    registry[room.id] = nil
    dependencies.log.write(.info, "room_deleted", room: room.id, reason)
    room.broadcast.notifyAll(.dismissed(Refusal(.unknownRoom, reason)))
    room.close()
    dependencies.store.record(durably: true) { $0.rooms[room.id] = .some(nil) }
    for observer in observers { observer.roomWasDeleted(room.id) }
    dependencies.members.forgetRoom(room.saved)
  }

  /// Saves where each playing room is, for a shutdown.
  package func savePositions() {
    for room in registry.all where room.saved.snapshot.bookmark.isPlaying {
      room.save(durably: false)
    }
  }

  @discardableResult private func open(_ saved: SavedRoom) -> RoomController {
    dependencies.members.registerRoom(saved)
    let room = RoomController(
      saved, in: registry, opusBitsPerSecond: opusBitsPerSecond, dependencies: dependencies)
    registry[saved.id] = room
    return room
  }

  private func tick() {
    for room in registry.all {
      let hasExpired = room.checkExpiry()
      if hasExpired { delete(room, reason: "This room's time is up.") } else { room.tick() }
    }
    // With this, a room that is killed resumes at most a second back.
    let positions = registry.all.compactMap(\.position)
    if !positions.isEmpty { dependencies.store.record(durably: false) { $0.positions = positions } }
  }
}
