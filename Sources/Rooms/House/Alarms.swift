package import Core
import Crypto
import Posix
package import Runtime
package import Store
package import Wire

/// Finds the tracks of an alarm's music.
@MainActor
package protocol AlarmLibrary: AnyObject {
  typealias Found = (name: String, tracks: [TrackID])

  /// Fails if there is no such music. It may have no tracks.
  func find(
    _ music: AlarmMusic, for room: RoomController,
    then finish: @escaping @MainActor (Result<Found, Refusal>) -> Void)
}

/// Keeps the rooms' alarms, and rings them.
@MainActor
package final class Alarms: RoomObserver {
  package typealias Handler = @MainActor (Result<Alarm, Refusal>) -> Void

  private static let maxTracks = 500

  private let registry: RoomRegistry
  private let library: any AlarmLibrary
  private let store: WriteBehindStore
  private let scheduler: any Scheduler
  private let log: any Log
  private var alarms: [RoomID: [String: Alarm]] = [:]
  private var ringing: [RoomID: (alarm: Alarm, watchdog: AlarmWatchdog)] = [:]
  private var dateMonitor = DateMonitor()
  private lazy var timer = scheduler.makeTimer { [unowned self] in tick() }

  package init(
    restoring saved: [Alarm], registry: RoomRegistry, library: any AlarmLibrary,
    store: WriteBehindStore, scheduler: any Scheduler, log: any Log
  ) {
    self.registry = registry
    self.library = library
    self.store = store
    self.scheduler = scheduler
    self.log = log
    for alarm in saved { alarms[alarm.room, default: [:]][alarm.id] = alarm }
    timer.fire(after: .seconds(1), repeating: true)
  }

  /// The earliest in the day first.
  package func all(in room: RoomID) -> [Alarm] {
    alarms[room]?.values.sorted { ($0.minute, $0.id) < ($1.minute, $1.id) } ?? []
  }

  package func nextDate(in room: RoomID) -> Int? { all(in: room).compactMap(nextDate).min() }

  package func json(_ alarm: Alarm) -> JSON { alarm.json(next: nextDate(of: alarm)) }

  /// Changes an alarm, or with no `id` makes one. New music is looked up first.
  package func set(
    _ id: String?, in room: RoomController, to change: AlarmChange, then finish: @escaping Handler
  ) throws(Refusal) {
    guard id != nil || change.minute != nil else {
      throw Refusal(.invalidField, "\"time\" is missing.")
    }
    if case let name?? = change.timeZone, TimeZone(name) == nil {
      throw Refusal(
        .invalidField,
        "The server's time zone data has no \(name.quoted). It needs Debian's tzdata or tzdata-legacy."
      )
    }
    guard let music = change.music else {
      return finish(.success(try apply(change, to: id, in: room)))
    }
    library.find(music, for: room) { [self] found in
      var named = change
      do throws(Refusal) {
        named.music?.name = try found.get().name
        finish(.success(try apply(named, to: id, in: room)))
      } catch {
        finish(.failure(error))
      }
    }
  }

  package func delete(_ id: String, in room: RoomID) throws(Refusal) {
    _ = try alarm(id, in: room)
    alarms[room]?[id] = nil
    store.record(durably: true) { $0.alarms[id] = .some(nil) }
  }

  package func roomWasDeleted(_ id: RoomID) {
    for alarm in all(in: id) { try? delete(alarm.id, in: id) }
    alarms[id] = nil
  }

  private func alarm(_ id: String, in room: RoomID) throws(Refusal) -> Alarm {
    guard let alarm = alarms[room]?[id] else {
      throw Refusal(.unknownAlarm, "The room has no alarm \(id.quoted).")
    }
    return alarm
  }

  private func apply(_ change: AlarmChange, to id: String?, in room: RoomController)
    throws(Refusal) -> Alarm
  {
    // The room may have been deleted while its music was looked up.
    _ = try registry.room(room.id)
    guard id != nil || all(in: room.id).count < Alarm.maxPerRoom else {
      throw Refusal(.tooManyAlarms, "A room holds \(Alarm.maxPerRoom) alarms.")
    }
    var alarm =
      if let id { try alarm(id, in: room.id) } else {
        Alarm(id: Secret.text(length: 6), room: room.id)
      }
    change.apply(to: &alarm)
    // A time that has only just gone by is meant for the next day.
    alarm.lastDue = dueDate(of: alarm) ?? alarm.lastDue
    save(alarm)
    return alarm
  }

  private func save(_ alarm: Alarm) {
    alarms[alarm.room, default: [:]][alarm.id] = alarm
    store.record(durably: true) { $0.alarms[alarm.id] = alarm }
  }

  private func nextDate(of alarm: Alarm) -> Int? {
    alarm.nextDate(after: scheduler.secondsSince1970, offset: zone(of: alarm).offset)
  }

  private func dueDate(of alarm: Alarm) -> Int? {
    alarm.dueDate(at: scheduler.secondsSince1970, offset: zone(of: alarm).offset)
  }

  private func zone(of alarm: Alarm) -> TimeZone { alarm.timeZone.flatMap(TimeZone.init) ?? .local }

  // MARK: Ringing

  private func tick() {
    for id in ringing.keys { checkRinging(in: id) }
    let change = dateMonitor.read(date: scheduler.secondsSince1970, now: scheduler.now)
    guard change != .sameMinute else { return }
    for var alarm in alarms.values.flatMap(\.values) {
      guard let due = dueDate(of: alarm) else { continue }
      alarm.lastDue = due
      if change != .jump, alarm.days.isEmpty { alarm.isEnabled = false }
      save(alarm)
      if change != .jump { ring(alarm) }
    }
  }

  private func ring(_ alarm: Alarm) {
    guard let room = registry[alarm.room] else { return }
    library.find(alarm.music, for: room) { [self] found in
      switch found {
      case .success(let music) where !music.tracks.isEmpty: play(music.tracks, for: alarm, in: room)
      case .success: fallBack(from: alarm, because: "It has nothing to play.")
      case .failure(let refusal): fallBack(from: alarm, because: refusal.message)
      }
    }
  }

  private func play(_ all: [TrackID], for alarm: Alarm, in room: RoomController) {
    guard room.model.allowsAlarm(now: scheduler.now) else {
      return log.write(
        .info, "alarm_skipped", room: room.id, "Skipped an alarm during a quiz or live sound.")
    }
    log.write(.info, "alarm_rang", room: room.id, "An alarm rang.")
    let tracks = Array((alarm.shuffles ? all.shuffled() : all).prefix(Self.maxTracks))
    // An alarm wakes one room, and not all that were left grouped the night before.
    Groups(registry: registry).isolate(room)
    room.change(savingDurably: true) { $0.ring(alarm, with: tracks, now: $1) }
    ringing[room.id] = (alarm, AlarmWatchdog(for: tracks, in: room.model, now: scheduler.now))
  }

  private func checkRinging(in id: RoomID) {
    guard var current = ringing.removeValue(forKey: id), let room = registry[id] else { return }
    switch current.watchdog.check(room.model, now: scheduler.now) {
    case .undecided: ringing[id] = current
    case .failed: fallBack(from: current.alarm, because: "It gave no sound.")
    case .done: break
    }
  }

  private func fallBack(from alarm: Alarm, because reason: String) {
    let isLibrary = alarm.music.kind == .library
    let name = isLibrary ? "the library" : alarm.music.name.quoted
    log.write(
      .warning, "alarm_failed", room: alarm.room, "An alarm could not play \(name). \(reason)")
    guard !isLibrary else { return }
    var substitute = alarm
    substitute.music = AlarmMusic(.library)
    ring(substitute)
  }
}
