package import Core

extension AlarmChange {
  package init(_ fields: Fields) throws(Refusal) {
    self.init()
    minute = try fields.read("time", expecting: "a time from 00:00 to 23:59") {
      Fields.text($0).flatMap(Alarm.minute(ofTime:))
    }
    days = try fields.read("days", expecting: #"a list of days from "mon" to "sun""#) { value in
      guard case .array(let names) = value else { return nil }
      let days = names.compactMap { Fields.text($0).flatMap(Weekday.init(rawValue:)) }
      return days.count == names.count ? Set(days) : nil
    }
    if fields.has("timeZone") { timeZone = .some(try fields.string("timeZone")) }
    music = try fields.nested("music").map(AlarmMusic.init)
    shuffles = try fields.bool("shuffle")
    volume = try fields.fraction("volume")
    if fields.has("duration") {
      duration = .some(try fields.whole("duration", in: Alarm.durations))
    }
    isEnabled = try fields.bool("enabled")
  }
}

extension AlarmMusic {
  fileprivate init(_ fields: Fields) throws(Refusal) {
    let kind: Kind = try fields.required("kind", fields.choice)
    self.init(kind, id: kind == .library ? "" : try fields.required("id", fields.string))
  }
}

extension Alarm {
  /// Reads "7:30" or "07:30".
  package static func minute(ofTime text: String) -> Int? {
    let parts = text.split(separator: ":", omittingEmptySubsequences: false)
    guard parts.count == 2, parts[0].count <= 2, parts[1].count == 2,
      parts.joined().allSatisfy(\.isNumber), let hour = Int(parts[0]), let minute = Int(parts[1]),
      hour < 24, minute < 60
    else { return nil }
    return 60 * hour + minute
  }

  /// `next` is the date at which it will ring.
  package func json(next: Int?) -> JSON {
    let time = [minute / 60, minute % 60].map { ($0 < 10 ? "0" : "") + String($0) }
    let isNamed = music.kind != .library
    return [
      "id": JSON(id), "time": JSON(time.joined(separator: ":")),
      "days": .array(Weekday.allCases.filter(days.contains).map { JSON($0.rawValue) }),
      "timeZone": JSON(timeZone),
      "music": [
        "kind": JSON(music.kind.rawValue), "id": JSON(isNamed ? music.id : nil),
        "name": JSON(isNamed ? music.name : nil),
      ],
      "shuffle": JSON(shuffles), "volume": JSON(volume), "duration": JSON(duration),
      "enabled": JSON(isEnabled), "next": JSON(next),
    ]
  }
}
