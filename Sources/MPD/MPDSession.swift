import Core
import Crypto
import Rooms
import Wire

/// What one MPD client may do. It holds the client's key and settings, and runs its commands.
@MainActor
struct MPDSession {
  /// The commands that need no key. They tell nothing of any room.
  private static let openCommands = [
    "binarylimit", "close", "commands", "notcommands", "password", "ping", "tagtypes",
  ]
  private static let commands = Dictionary(
    uniqueKeysWithValues: [
      PlayerCommands.all, QueueListings.all, QueueEdits.all, LibraryCommands.all,
      PlaylistCommands.all,
    ]
    .joined().map { ($0.name, $0) })

  /// The tags that the client wants with each song.
  private(set) var tags = MPDTag.known
  var isConnected: () -> Bool = { true }
  private let network: String
  private unowned let service: MPDService
  private var key: (secret: Digest, room: RoomID)?
  private var changes: RoomChanges?
  private var binaryLimit = 8192

  init(network: String, service: MPDService) {
    self.network = network
    self.service = service
  }

  var hasKey: Bool { key != nil }

  static func exists(_ name: String) -> Bool {
    name == "idle" || commands[name] != nil || openCommands.contains(name)
  }

  static func steers(_ name: String) -> Bool { commands[name]?.kind == .steering }

  /// Whether a command must wait for the library's listing to be up to date. The player's need not.
  static func needsSongs(_ name: String) -> Bool {
    name == "currentsong"
      || (commands[name] != nil && !PlayerCommands.all.contains { $0.name == name })
  }

  /// Charges a command to the page's rates. False if it must wait, as a client would show a refusal as
  /// a failure.
  func admit(_ command: MPDCommand) -> Bool {
    if command.name == "password" {
      return (try? service.limiter.charge(.rejoin, to: [.address(network)])) != nil
    }
    guard let kind = Self.commands[command.name]?.kind, let (room, caller) = try? authorize() else {
      return true
    }
    let payers = service.members.access.payers(of: caller, in: room.id, at: network)
    // Intents are charged where they are dispatched.
    let activities: [Activity] = kind == .steering ? [.seek, .edit, .setting] : []
    return activities.allSatisfy { (try? service.limiter.check($0, for: payers)) != nil }
      && (try? service.limiter.charge(kind == .listing ? .listing : .read, to: payers)) != nil
  }

  mutating func run(_ command: MPDCommand, then finish: @escaping Command.Finish) throws(Refusal) {
    guard Self.exists(command.name) else {
      throw Refusal(.unknownType, "unknown command \(command.name.quoted)")
    }
    guard let known = Self.commands[command.name] else {
      return finish(.success(try runOpen(command)))
    }
    let call = try call(command)
    guard known.argumentCounts.contains(command.arguments.count) else {
      throw Self.miscount(command)
    }
    try known.run(call, finish)
  }

  func call(_ command: MPDCommand) throws(Refusal) -> Call {
    guard let (room, caller) = try? authorize() else {
      throw Refusal(.forbidden, "you don't have permission for \(command.name.quoted)")
    }
    return Call(
      name: command.name, arguments: command.arguments, room: room, caller: caller,
      network: network,
      binaryLimit: binaryLimit, isConnected: isConnected, service: service)
  }

  /// The subsystems that an `idle` waits for, and that have changed.
  mutating func takeChanges(for idle: MPDCommand) throws(Refusal) -> [String] {
    let room = try call(idle).room
    let wanted = idle.arguments.map { $0.lowercased() }
    if let odd = wanted.first(where: {
      !(RoomChanges.subsystems + RoomChanges.otherSubsystems).contains($0)
    }) {
      throw Refusal(.invalidField, "Unrecognized idle event: \(odd.plainLine())")
    }
    return changes?.take(wanted.isEmpty ? RoomChanges.subsystems : wanted, of: room, in: service)
      ?? []
  }

  /// The key is checked for each command, so that replacing a link or locking the room counts at once.
  private func authorize() throws(Refusal) -> (room: RoomController, caller: Caller) {
    guard let key else { throw Refusal(.unauthorized, "This needs a password.") }
    let caller = try service.members.access.authorize(key.secret, in: key.room)
    return (try service.registry.room(key.room), caller)
  }

  // MARK: Commands that need no key

  private mutating func runOpen(_ command: MPDCommand) throws(Refusal) -> Reply {
    switch (command.name, command.arguments.count) {
    case ("ping", 0): break
    case ("password", 1): try signIn(with: command.arguments[0])
    case ("binarylimit", 1):
      binaryLimit = min(try MPDArgument.whole(command.arguments[0], in: 64...Int.max), 1 << 20)
    case ("tagtypes", 0): return Reply(each: tags) { $1.field("tagtype", $0.name) }
    case ("tagtypes", _): try chooseTags(command.arguments)
    case ("commands", 0), ("notcommands", 0):
      let closed = Array(Self.commands.keys) + ["idle"]
      let isSignedIn = (try? authorize()) != nil
      let names =
        command.name == "commands"
        ? Self.openCommands + (isSignedIn ? closed : []) : isSignedIn ? [] : closed
      return Reply(each: names.sorted()) { $1.field("command", $0) }
    default: throw Self.miscount(command)
    }
    return .empty
  }

  private mutating func signIn(with password: String) throws(Refusal) {
    let secret = Digest(of: password)
    let rooms = try? service.members.access.callers(holding: secret)?.keys
    guard let rooms, rooms.count == 1, let room = rooms.first.flatMap({ service.registry[$0] })
    else {
      throw Refusal(.unauthorized, "incorrect password")
    }
    key = (secret, room.id)
    changes = RoomChanges(of: room, in: service)
  }

  private mutating func chooseTags(_ arguments: [String]) throws(Refusal) {
    let named = try arguments.dropFirst().map(MPDTag.init)
    switch arguments[0] {
    case "all": tags = MPDTag.known
    case "clear": tags = []
    case "enable": tags = MPDTag.known.filter((tags + named).contains)
    case "disable": tags.removeAll(where: named.contains)
    default: throw Refusal(.invalidField, "Unknown sub command")
    }
  }

  private static func miscount(_ command: MPDCommand) -> Refusal {
    Refusal(.invalidField, "wrong number of arguments for \(command.name.quoted)")
  }
}
