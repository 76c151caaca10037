/// A day's name on the wire and in the database.
package enum Weekday: String, CaseIterable, Sendable {
  case mon, tue, wed, thu, fri, sat, sun

  /// Day 0, the first of 1970, was a Thursday.
  init(daysSince1970 day: Int) {
    self = Self.allCases[(day % 7 + 10) % 7]
  }
}

/// What an alarm plays.
package struct AlarmMusic: Equatable, Sendable {
  package enum Kind: String, CaseIterable, Sendable {
    /// Tracks at random.
    case library
    case playlist, album, station, podcast
  }

  package let kind: Kind
  package let id: String
  /// As it was called when the alarm was set.
  package var name = ""

  package init(_ kind: Kind, id: String = "") {
    self.kind = kind
    self.id = id
  }
}

/// Starts music in a room at a local time. Dates are seconds since 1970.
package struct Alarm: Equatable, Sendable {
  /// How many seconds a time zone is ahead of UTC at a date.
  package typealias UTCOffset = (Int) -> Int

  package static let maxPerRoom = 32
  /// The range of `duration`.
  package static let durations = 60...SleepTimer.maxSeconds
  /// An alarm still rings this many seconds late, as after a restart.
  private static let maxLateness = 300
  private static let secondsPerDay = 86_400

  package let id: String
  package let room: RoomID
  /// Since local midnight.
  package var minute = 0
  /// With none, the alarm rings once and turns itself off.
  package var days = Set(Weekday.allCases)
  /// Such as "Europe/Berlin". Nil for the server's own.
  package var timeZone: String?
  package var music = AlarmMusic(.library)
  package var shuffles = false
  /// The room's volume once it has risen.
  package var volume = 0.5
  /// Seconds until the room goes back to sleep. With nil it plays on.
  package var duration: Int? = 3600
  package var isEnabled = true
  /// The latest date of this alarm that has been dealt with, so that none rings twice.
  package var lastDue: Int?

  package init(id: String, room: RoomID) {
    self.id = id
    self.room = room
  }

  package func nextDate(after date: Int, offset: UTCOffset) -> Int? {
    isEnabled ? dates(near: date, offset: offset).first { $0 > date && $0 != lastDue } : nil
  }

  /// The date that has just come, unless it has been dealt with.
  package func dueDate(at date: Int, offset: UTCOffset) -> Int? {
    guard isEnabled, let latest = dates(near: date, offset: offset).last(where: { $0 <= date })
    else { return nil }
    return date - latest <= Self.maxLateness && latest != lastDue ? latest : nil
  }

  /// From the day before to a week after.
  private func dates(near date: Int, offset: UTCOffset) -> [Int] {
    let today = (date + offset(date)) / Self.secondsPerDay
    return (today - 1...today + 8)
      .filter { days.isEmpty || days.contains(Weekday(daysSince1970: $0)) }
      .map { Self.date(ofLocalTime: $0 * Self.secondsPerDay + 60 * minute, offset: offset) }
  }

  /// A time that comes twice counts the first time. One that the clocks skip comes as much later as
  /// they went forward.
  private static func date(ofLocalTime time: Int, offset: UTCOffset) -> Int {
    let candidates = [time - secondsPerDay, time + secondsPerDay].map { time - offset($0) }
    return candidates.first { $0 + offset($0) == time } ?? candidates[0]
  }
}

/// The fields of an alarm that someone wants set.
package struct AlarmChange: Equatable, Sendable {
  package var minute: Int?
  package var days: Set<Weekday>?
  package var timeZone: String??
  package var music: AlarmMusic?
  package var shuffles: Bool?
  package var volume: Double?
  package var duration: Int??
  package var isEnabled: Bool?

  package init() {}

  package func apply(to alarm: inout Alarm) {
    alarm.minute = minute ?? alarm.minute
    alarm.days = days ?? alarm.days
    alarm.timeZone = timeZone ?? alarm.timeZone
    alarm.music = music ?? alarm.music
    alarm.shuffles = shuffles ?? alarm.shuffles
    alarm.volume = volume ?? alarm.volume
    alarm.duration = duration ?? alarm.duration
    alarm.isEnabled = isEnabled ?? alarm.isEnabled
  }
}
