import Core
import Posix

/// A command line, sorted into flags and other words. Only `--` starts a flag, so `-15` is a word.
struct Arguments {
  private(set) var words: [String] = []
  private(set) var switches: Set<String> = []
  private(set) var values: [String: Path] = [:]

  /// Answers even for a command line with a mistake in it.
  static func askForJSON(_ arguments: [Path]) -> Bool {
    arguments.map(\.text).prefix { $0 != "--" }.contains("--json")
      || Process.setting("--json").flatMap { Bool(setting: $0.text) } == true
  }

  init(_ arguments: [Path], switches known: [String], valued: [String]) throws(Problem) {
    for flag in valued { values[flag] = Process.setting(flag) }
    var rest = arguments[...]
    while let argument = rest.popFirst() {
      if argument.text == "--" {
        words += rest.map(\.text)
        break
      }
      guard argument.text.hasPrefix("--") else {
        words.append(argument.text)
        continue
      }
      let name = argument.flagName
      if known.contains(name) {
        guard argument.text == name else { throw .usage("\(name) takes no value.") }
        switches.insert(name)
      } else if valued.contains(name) {
        do { values[name] = try rest.takeValue(of: argument) } catch {
          throw .usage(error.reason + ".")
        }
      } else {
        let flags = (known + valued).joined(separator: ", ")
        throw .usage("There is an unknown flag. This command takes: \(flags).")
      }
    }
  }
}
