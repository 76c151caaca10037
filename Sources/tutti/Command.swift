import Core
import Media
import Posix
import Server

enum Command {
  case print(String)
  case serve(Configuration)
  case relay(Configuration)
  case doctor(Configuration)
  case backup(Path, dataFolder: Path?)
  case restore(Path, dataFolder: Path?)
  /// `remote` and `rooms` parse their own arguments, as `--json` changes how a mistake is reported.
  case remote(arguments: [Path])
  case rooms(arguments: [Path])
  /// A helper process, which only the server starts.
  case helper(niceness: Int32)

  init(arguments: [Path]) throws(Failure) {
    let words = arguments.map(\.text).prefix { $0 != "--" }
    if words.contains("--help") || words.contains("-h") || words.first == "help" {
      self = .print(Help.text)
    } else if words.contains("--version") {
      self = .print("tutti \(Help.version)")
    } else if words.first == HelperService.command, let niceness = words.last.flatMap({ Int32($0) })
    {
      self = .helper(niceness: niceness)
    } else {
      let arguments = try Environment.loadFile(namedIn: arguments)
      guard let name = arguments.first?.text else {
        throw Failure("no command was given: try \"tutti serve FOLDER\" or \"tutti --help\"")
      }
      self = try Self.named(name, with: arguments.dropFirst())
    }
  }

  private static func named(_ name: String, with arguments: ArraySlice<Path>) throws(Failure)
    -> Self
  {
    if ["serve", "relay", "doctor", "backup", "restore"].contains(name) {
      try Environment.checkNames()
    }
    switch name {
    case "serve": return .serve(try Settings.configuration(from: arguments))
    case "relay": return .relay(try Settings.relayConfiguration(from: arguments))
    case "doctor": return .doctor(try Settings.configuration(from: arguments))
    case "backup":
      let settings = try Settings(arguments, flags: [Flags.data])
      guard settings.operands.count == 1 else { throw Failure("backup needs one FILE to write") }
      return .backup(settings.operands[0], dataFolder: settings.configuration.dataFolder)
    case "restore":
      let settings = try Settings(arguments, flags: [Flags.data])
      guard settings.operands.count == 1 else { throw Failure("restore needs one FILE to read") }
      return .restore(settings.operands[0], dataFolder: settings.configuration.dataFolder)
    case "remote": return .remote(arguments: Array(arguments))
    case "rooms": return .rooms(arguments: Array(arguments))
    case "manual": return .print(ManualPage.text)
    case "completions":
      guard arguments.count == 1, let shell = arguments.first.flatMap({ Shell(rawValue: $0.text) })
      else {
        throw Failure("completions needs one of bash, zsh and fish")
      }
      return .print(shell.completions)
    default:
      throw Failure(
        unknown: name.hasPrefix("-") ? "flag" : "command", name,
        among: Help.commands.map(\.name) + ["--help", "--version"])
    }
  }
}
