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
  }

  init(_ arguments: [Path], switches known: [String], valued: [String]) throws(Problem) {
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
      let (head, attached) = argument.bytes[...].cut(at: "=")
      let name = String(decoding: head, as: UTF8.self)
      if known.contains(name) {
        guard attached == nil else { throw .usage("\(name) takes no value.") }
        switches.insert(name)
      } else if valued.contains(name) {
        let value =
          attached.map { Path(bytes: Array($0)) }
          ?? rest.popFirst().flatMap { $0.text.hasPrefix("--") ? nil : $0 }
        guard let value, !value.bytes.isEmpty else { throw .usage("\(name) needs a value.") }
        values[name] = value
      } else {
        let flags = (known + valued).joined(separator: ", ")
        throw .usage("There is an unknown flag. This command takes: \(flags).")
      }
    }
  }
}
