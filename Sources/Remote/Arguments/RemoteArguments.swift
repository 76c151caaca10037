import Core
import Posix

/// The command line of `tutti remote` or `tutti rooms`. Its errors never quote an argument, which
/// may be a key.
extension Arguments {
  /// Answers even for a command line with a mistake in it.
  static func requestsJSON(_ arguments: [Path]) -> Bool {
    arguments.map(\.text).prefix { $0 != "--" }.contains("--json")
      || Process.setting("--json").flatMap { Bool(setting: $0.text) } == true
  }

  /// Only `--` starts a flag here, so the `-15` of a seek is an operand.
  init(remote arguments: [Path], switches: [String], valued: [String]) throws(RemoteError) {
    do throws(ParseError) {
      try self.init(arguments[...], switches: switches, valued: valued, flagPrefix: "--")
    } catch {
      switch error {
      case .unknownFlag:
        let flags = (switches + valued).joined(separator: ", ")
        throw .usage("There is an unknown flag. This command takes: \(flags).")
      case .badValue(let failure): throw .usage(failure.reason + ".")
      }
    }
  }

  /// The flag's last value, or else that of its environment variable.
  func value(of name: String) -> Path? {
    flags.last { $0.name == name }?.value ?? Process.setting(name)
  }

  /// The last value of a flag that has no variable.
  func text(of name: String) -> String? { flags.last { $0.name == name }?.value.text }
}
