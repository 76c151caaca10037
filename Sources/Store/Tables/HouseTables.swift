import Core
import Posix

/// Household links and alarms.
struct HouseTables {
  let sql: SQLite

  func loadLinks() throws(Failure) -> [HouseholdLink] {
    var links: [HouseholdLink] = []
    try sql.each("SELECT id, key, name, rooms FROM household_links") { row in
      links.append(
        HouseholdLink(
          id: row.text(), key: row.text(), name: row.text(),
          rooms: Set(row.words().map(RoomID.init))))
    }
    return links
  }

  func save(_ link: HouseholdLink?, as id: String) throws(Failure) {
    guard let link else { return try sql.run("DELETE FROM household_links WHERE id = ?", id) }
    try sql.run(
      "REPLACE INTO household_links VALUES (?, ?, ?, ?)", id, link.key, link.name,
      link.rooms.map(\.text).sorted().joined(separator: " "))
  }

  func loadAlarms() throws(Failure) -> [Alarm] {
    var alarms: [Alarm] = []
    try sql.each(
      """
      SELECT id, room, minute, days, time_zone, music_kind, music_id, music_name, shuffles, volume,
        duration, is_enabled, last_due FROM alarms
      """
    ) { row in
      var alarm = Alarm(id: row.text(), room: RoomID(row.text()))
      alarm.minute = min(max(row.integer(), 0), 24 * 60 - 1)
      alarm.days = Set(row.words().compactMap(Weekday.init(rawValue:)))
      alarm.timeZone = row.optional { $0.text() }
      alarm.music = AlarmMusic(AlarmMusic.Kind(rawValue: row.text()) ?? .library, id: row.text())
      alarm.music.name = row.text()
      alarm.shuffles = row.flag()
      alarm.volume = row.real()
      alarm.duration = row.optional { $0.integer() }
      alarm.isEnabled = row.flag()
      alarm.lastDue = row.optional { $0.integer() }
      alarms.append(alarm)
    }
    return alarms
  }

  func save(_ alarm: Alarm?, as id: String) throws(Failure) {
    guard let alarm else { return try sql.run("DELETE FROM alarms WHERE id = ?", id) }
    let days = Weekday.allCases.filter(alarm.days.contains).map(\.rawValue).joined(separator: " ")
    try sql.run(
      "REPLACE INTO alarms VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", id, alarm.room.text,
      alarm.minute, days, alarm.timeZone, alarm.music.kind.rawValue, alarm.music.id,
      alarm.music.name, alarm.shuffles, alarm.volume, alarm.duration, alarm.isEnabled,
      alarm.lastDue)
  }
}
