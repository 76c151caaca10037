import Core
import Posix

/// What the arguments of `tutti remote` ask for.
struct RemoteRequest {
  enum Action: Equatable {
    case once(RemoteCommand)
    case house(HouseCommand)
    case watch
  }

  private static let plainActions: [String: Action] = [
    "status": .once(.status), "play": .once(.play), "pause": .once(.pause), "next": .once(.next),
    "previous": .once(.previous), "queue": .once(.queue), "watch": .watch,
    "toggle": .once(.toggle), "clear": .once(.clear), "shuffle": .once(.shuffle),
    "undo": .once(.undo),
  ]
  private static let choices =
    "status, play, pause, toggle, seek, next, previous, add, search, albums, playlists, queue, "
    + "clear, shuffle, undo, volume, say, watch, rooms, group, everywhere, ungroup, move, sleep, "
    + "alarms, alarm, speakers, assign, unassign, pair, create, rename, delete or household"
  /// These go with the name of some music.
  private static let musicFlags = Wanted.Kind.allCases.map(\.flag) + ["--shuffle"]

  let link: RoomLink
  let action: Action
  let caFile: Path?
  /// The room to act on, in place of the link's.
  let roomName: String?

  init(_ given: [Path], defaultLink: String?) throws(RemoteError) {
    let arguments = try Arguments(
      remote: given, switches: ["--json", "--next"] + Self.musicFlags + HouseCommand.switches,
      valued: ["--ca-file", "--room"] + HouseCommand.valuedFlags)
    var words = arguments.operands.map(\.text)[...]
    let startsWithLink = words.first?.contains { "/:#".contains($0) } ?? false
    guard let link = startsWithLink ? words.popFirst() : defaultLink else {
      throw .usage("Give a room's link before the action, or set TUTTI_LINK.")
    }
    self.link = try RoomLink(link)
    guard let name = words.popFirst() else { throw .usage("Say what to do: \(Self.choices).") }
    if let command = try HouseCommand(name, words: Array(words), arguments: arguments) {
      action = .house(command)
    } else {
      action = try Self.action(name, words: Array(words), arguments: arguments)
    }
    guard name == "add" || !arguments.contains("--next") else {
      throw .usage("--next is only for add.")
    }
    let namesMusic = name == "add" || name == "alarm" || (name == "play" && !words.isEmpty)
    if !namesMusic, let flag = Self.musicFlags.first(where: arguments.contains) {
      throw .usage("\(flag) is only for add, play or alarm, with words to search for.")
    }
    caFile = arguments.value(of: "--ca-file")
    roomName = arguments.text(of: "--room")
  }

  private static func wanted(_ query: String, _ arguments: Arguments, usually kind: Wanted.Kind?)
    throws(RemoteError) -> Wanted
  {
    let kinds = Wanted.Kind.allCases.filter { arguments.contains($0.flag) }
    guard kinds.count <= 1 else {
      throw .usage("Give only one of --track, --album, --artist, --playlist and --station.")
    }
    return Wanted(
      query: query, kind: kinds.first ?? kind, isShuffled: arguments.contains("--shuffle"))
  }

  /// Reads `40`, `+5` or `-5`.
  static func volumeChange(_ text: String) throws(RemoteError) -> VolumeChange {
    guard let number = Int(text), (-100...100).contains(number) else {
      throw .usage("volume takes a whole number from 0 to 100, or a step such as +5 or -5.")
    }
    return text.utf8.allSatisfy(\.isDigit) ? .to(number) : .by(number)
  }

  private static func action(_ name: String, words: [String], arguments: Arguments)
    throws(RemoteError)
    -> Action
  {
    let text = words.joined(separator: " ")
    let isBlank = text.allSatisfy(\.isWhitespace)
    switch name {
    case "seek":
      guard let target = SeekTarget(text) else {
        throw .usage("seek takes one time, such as 83, 1:23, +15 or -1:00.")
      }
      return .once(.seek(target))
    case "add":
      guard !isBlank else { throw .usage("add needs words to search for.") }
      let wanted = try wanted(text, arguments, usually: .track)
      return .once(.add(wanted, playsNext: arguments.contains("--next")))
    case "play" where !isBlank:
      return .once(.playNow(try wanted(text, arguments, usually: nil)))
    case "search":
      guard !isBlank else { throw .usage("search needs words to search for.") }
      return .once(.search(text))
    case "albums": return .once(.list(.album, query: text))
    case "playlists": return .once(.list(.playlist, query: text))
    case "say":
      guard !isBlank else { throw .usage("say needs something to say.") }
      return .once(.say(text))
    case "volume":
      return .once(.volume(words.isEmpty ? nil : try volumeChange(text)))
    default:
      guard let action = plainActions[name] else {
        throw .usage("There is no such action. Choose \(choices).")
      }
      guard words.isEmpty else { throw .usage("\(name) takes nothing after it.") }
      return action
    }
  }
}
