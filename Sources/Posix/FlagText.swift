extension Path {
  /// Of an argument such as `--port` or `--port=80`.
  package var flagName: String { Path(bytes: Array(bytes.prefix { $0 != UInt8(ascii: "=") })).text }
}

extension ArraySlice<Path> {
  /// What follows the equals sign in `flag`, or else the next argument.
  package mutating func takeValue(of flag: Path) throws(Failure) -> Path {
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
  /// From a switch's environment variable.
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

  /// A variable's values, trimmed, as a list from Windows leaves a carriage return on each. None if it is blank.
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
