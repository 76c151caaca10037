import Core
import Posix
import Wire

/// An action about several rooms, their timers or their speakers. Rooms and devices are given by name
/// or by id.
enum HouseCommand: Equatable {
  case rooms, everywhere, ungroup, delete, alarms, speakers, householdLinks
  case create(String)
  case rename(String)
  case group(with: String)
  case move(to: String)
  case groupVolume(VolumeChange?)
  case maxVolume(VolumeChange?)
  /// The intent's fields.
  case sleep(JSON)
  case addAlarm(AlarmRequest)
  case enableAlarm(String, Bool)
  case deleteAlarm(String)
  case assign(String)
  case unassign(String)
  case nameSpeaker(String, name: String)
  case pair(left: String, right: String)
  case addHouseholdLink(name: String, rooms: [String])
  case changeHouseholdLink(name: String, rooms: [String])
  case deleteHouseholdLink(String)

  static let switches = ["--group", "--max", "--podcast"]
  static let valuedFlags = ["--days", "--volume", "--for", "--zone"]

  private static let plain: [String: HouseCommand] = [
    "rooms": .rooms, "everywhere": .everywhere, "ungroup": .ungroup, "delete": .delete,
    "alarms": .alarms, "speakers": .speakers, "household": .householdLinks,
  ]

  /// Nil if `name` is another kind of action.
  init?(_ name: String, words: [String], arguments: Arguments) throws(RemoteError) {
    for flag in Self.switches + Self.valuedFlags where arguments.contains(flag) {
      let owner = ["--group", "--max"].contains(flag) ? "volume" : "alarm"
      guard name == owner else { throw .usage("\(flag) is only for \(owner).") }
    }
    let text = words.joined(separator: " ")
    func required(_ what: String) throws(RemoteError) -> String {
      guard !text.allSatisfy(\.isWhitespace) else { throw .usage("\(name) needs \(what).") }
      return text
    }
    switch name {
    case "create": self = .create(try required("a name"))
    case "rename": self = .rename(try required("a name"))
    case "group": self = .group(with: try required("the room to play along with"))
    case "move": self = .move(to: try required("the room to move the music to"))
    case "assign": self = .assign(try required("a speaker"))
    case "unassign": self = .unassign(try required("a speaker"))
    case "name":
      guard words.count == 2 else { throw .usage("name takes a speaker and its new name.") }
      self = .nameSpeaker(words[0], name: words[1])
    case "pair":
      guard words.count == 2 else { throw .usage("pair takes the left device and the right one.") }
      self = .pair(left: words[0], right: words[1])
    case "sleep": self = .sleep(try Self.sleep(text))
    case "alarm": self = try Self.alarm(words, arguments)
    case "household" where !words.isEmpty: self = try Self.household(words)
    case "volume" where arguments.contains("--group") || arguments.contains("--max"):
      let change = words.isEmpty ? nil : try RemoteRequest.volumeChange(text)
      self = arguments.contains("--max") ? .maxVolume(change) : .groupVolume(change)
    default:
      guard let command = Self.plain[name] else { return nil }
      guard words.isEmpty else { throw .usage("\(name) takes nothing after it.") }
      self = command
    }
  }

  /// Reads `90s`, `30m` or `2h`. A bare number is minutes.
  static func seconds(_ text: String) -> Int? {
    let digits = text.prefix { $0.isASCII && $0.isNumber }
    let unit = ["s": 1, "": 60, "m": 60, "h": 3600][text.dropFirst(digits.count)]
    guard let unit, let count = UInt32(digits) else { return nil }
    return Int(count) * unit
  }

  private static func sleep(_ text: String) throws(RemoteError) -> JSON {
    if text == "off" { return ["after": .null] }
    if text == "track" { return ["endOfTrack": JSON(true)] }
    guard let seconds = seconds(text) else {
      throw .usage("sleep takes a time such as 30m, 1h or 90s, or track, or off.")
    }
    return ["after": JSON(seconds)]
  }

  private static func alarm(_ words: [String], _ arguments: Arguments) throws(RemoteError)
    -> HouseCommand
  {
    switch (words.first, words.count) {
    case ("on", 2), ("off", 2): .enableAlarm(words[1], words[0] == "on")
    case ("delete", 2): .deleteAlarm(words[1])
    default: .addAlarm(try AlarmRequest(words, arguments))
    }
  }

  private static func household(_ words: [String]) throws(RemoteError) -> HouseCommand {
    switch (words[0], words.count) {
    case ("add", 2...): return .addHouseholdLink(name: words[1], rooms: Array(words[2...]))
    case ("rooms", 3...): return .changeHouseholdLink(name: words[1], rooms: Array(words[2...]))
    case ("delete", 2): return .deleteHouseholdLink(words[1])
    default:
      throw .usage(
        "household takes nothing, add NAME [ROOM...], rooms NAME ROOM... or delete NAME.")
    }
  }
}
