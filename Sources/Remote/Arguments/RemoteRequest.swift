import Core
import Posix

/// What the arguments of `tutti remote` ask for.
struct RemoteRequest {
  enum Action: Equatable {
    case once(RemoteCommand)
    case watch
  }

  private static let plainActions: [String: Action] = [
    "status": .once(.status), "play": .once(.play), "pause": .once(.pause), "next": .once(.next),
    "previous": .once(.previous), "queue": .once(.queue), "watch": .watch,
  ]
  private static let choices =
    "status, play, pause, seek, next, previous, add, queue, volume, say or watch"

  let link: RoomLink
  let action: Action
  let caFile: Path?

  init(_ given: [Path], defaultLink: String?) throws(RemoteError) {
    let arguments = try Arguments(
      remote: given, switches: ["--json", "--next"], valued: ["--ca-file"])
    var words = arguments.operands.map(\.text)[...]
    let startsWithLink = words.first?.contains { "/:#".contains($0) } ?? false
    guard let link = startsWithLink ? words.popFirst() : defaultLink else {
      throw .usage("Give a room's link before the action, or set TUTTI_LINK.")
    }
    self.link = try RoomLink(link)
    guard let name = words.popFirst() else { throw .usage("Say what to do: \(Self.choices).") }
    let playsNext = arguments.contains("--next")
    action = try Self.action(name, words: Array(words), playsNext: playsNext)
    guard name == "add" || !playsNext else { throw .usage("--next is only for add.") }
    caFile = arguments.value(of: "--ca-file")
  }

  private static func action(_ name: String, words: [String], playsNext: Bool) throws(RemoteError)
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
      return .once(.add(query: text, playsNext: playsNext))
    case "say":
      guard !isBlank else { throw .usage("say needs something to say.") }
      return .once(.say(text))
    case "volume":
      if words.isEmpty { return .once(.volume(percent: nil)) }
      // A sign would suggest a step, and "+5" would all but silence the room.
      guard text.utf8.allSatisfy(\.isDigit), let percent = Int(text), percent <= 100 else {
        throw .usage("volume takes a whole number from 0 to 100.")
      }
      return .once(.volume(percent: percent))
    default:
      guard let action = plainActions[name] else {
        throw .usage("There is no such action. Choose \(choices).")
      }
      guard words.isEmpty else { throw .usage("\(name) takes nothing after it.") }
      return action
    }
  }
}
