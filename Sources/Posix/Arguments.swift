/// A command line, sorted into flags and operands. A flag's value is the next argument, or follows
/// an equals sign. Everything after `--` is an operand.
package struct Arguments {
  package enum ParseError: Error {
    case unknownFlag(String)
    /// A value is missing, or a switch was given one.
    case badValue(Failure)
  }

  /// In the order given. A switch has the value "true".
  package private(set) var flags: [(name: String, value: Path)] = []
  package private(set) var operands: [Path] = []

  /// An argument that starts with `flagPrefix` must be one of `switches` or `valued`.
  package init(
    _ arguments: ArraySlice<Path>, switches: [String], valued: [String], flagPrefix: String = "-"
  ) throws(ParseError) {
    var rest = arguments
    while let argument = rest.popFirst() {
      let name = argument.flagName
      if argument.text == "--" {
        operands += rest
        break
      } else if !argument.text.hasPrefix(flagPrefix) {
        operands.append(argument)
      } else if switches.contains(name) {
        guard argument.text == name else { throw .badValue(Failure("\(name) takes no value")) }
        flags.append((name, Path("true")))
      } else if valued.contains(name) {
        do { flags.append((name, try rest.takeValue(of: argument))) } catch {
          throw .badValue(error)
        }
      } else {
        throw .unknownFlag(name)
      }
    }
  }

  package func contains(_ flag: String) -> Bool { flags.contains { $0.name == flag } }

  /// Takes out a flag that every command accepts, before the command is known. The value is the
  /// last one given.
  package static func extract(_ flag: String, from arguments: [Path]) throws(Failure)
    -> (value: Path?, others: [Path])
  {
    var rest = arguments[...]
    var value: Path?
    var others: [Path] = []
    while rest.first?.text != "--", let argument = rest.popFirst() {
      if argument.flagName == flag {
        value = try rest.takeValue(of: argument)
      } else {
        others.append(argument)
      }
    }
    return (value, others + rest)
  }
}

extension Path {
  /// The `--port` of `--port=80`.
  fileprivate var flagName: String {
    Path(bytes: Array(bytes.prefix { $0 != UInt8(ascii: "=") })).text
  }
}

extension ArraySlice<Path> {
  /// What follows the equals sign in `flag`, or else the next argument.
  fileprivate mutating func takeValue(of flag: Path) throws(Failure) -> Path {
    let attached = flag.bytes.firstIndex(of: UInt8(ascii: "=")).map {
      Path(bytes: Array(flag.bytes[($0 + 1)...]))
    }
    let value = attached ?? popFirst().flatMap { $0.text.hasPrefix("--") ? nil : $0 }
    guard let value, !value.bytes.isEmpty else { throw Failure("\(flag.flagName) needs a value") }
    return value
  }
}

extension String {
  /// The environment variable that stands for this flag: `TUTTI_TLS_CERT` for `--tls-cert`.
  package var variableName: String {
    "TUTTI_" + drop { $0 == "-" }.map { $0 == "-" ? "_" : $0.uppercased() }.joined()
  }
}

extension Bool {
  /// Reads a switch's environment variable.
  package init?(setting text: String) {
    switch text.lowercased() {
    case "1", "true", "yes", "on": self = true
    case "0", "false", "no", "off": self = false
    default: return nil
    }
  }
}

extension Process {
  package static func setting(_ flag: String) -> Path? { settings(flag.variableName).first }

  /// A variable's values, split at `marks`. Each is trimmed, because a file from Windows leaves a
  /// carriage return.
  package static func settings(_ name: String, separatedBy marks: String = "") -> [Path] {
    (variable(name)?.bytes ?? []).split(whereSeparator: marks.utf8.contains).compactMap {
      part in
      let trimmed = part.drop { $0 <= 32 }.reversed().drop { $0 <= 32 }.reversed()
      return trimmed.isEmpty ? nil : expandingHome(Array(trimmed))
    }
  }

  private static func expandingHome(_ bytes: [UInt8]) -> Path {
    guard bytes.starts(with: "~/".utf8), let home = variable("HOME") else {
      return Path(bytes: bytes)
    }
    return home / Path(bytes: Array(bytes.dropFirst(2)))
  }
}
