import Core
import Posix

/// The `TUTTI_*` variables.
enum Environment {
  static let fileFlag = "--env-file"
  static let folders = "TUTTI_FOLDERS"

  /// Those that stand for no flag of `serve`.
  static let others = [
    (folders, "The FOLDERs, with colons between them"),
    ("TUTTI_ADMIN_TOKEN", "The admin token (default: made once, kept in the data folder)"),
    ("TUTTI_LINK", "The LINK for remote, which keeps its key out of the process list"),
  ]

  static var names: [String] {
    (Flags.all.map(\.name) + [fileFlag, "--server", "--ca-file", "--json"]).map(\.variableName)
      + others.map(\.0)
  }

  /// Sets what the file that `arguments` names holds, where it is not set yet. Returns the other
  /// arguments.
  static func loadFile(namedIn arguments: [Path]) throws(Failure) -> [Path] {
    var (rest, kept) = (arguments[...], [Path]())
    var file = Process.variable(fileFlag.variableName)
    while rest.first?.text != "--", let argument = rest.popFirst() {
      if argument.flagName == fileFlag {
        file = try rest.takeValue(of: argument)
      } else {
        kept.append(argument)
      }
    }
    if let file {
      let settings = try Failure.explaining("cannot use \(file.text.quoted)") {
        () throws(Failure) in
        try SettingsFile(File(file).contents(limit: SettingsFile.largest), known: names).values
      }
      for (name, value) in settings where Process.variable(name) == nil {
        Process.setVariable(name, to: Path(value))
      }
    }
    return kept + rest
  }

  /// A slip of the pen is refused. Any other name may be another program's, and gets a warning.
  static func checkNames() throws(Failure) {
    let known = names
    for name in Process.variableNames where name.hasPrefix("TUTTI_") && !known.contains(name) {
      let failure = Failure(unknown: "setting", name, among: known)
      guard !Suggestion(for: name, among: known).isClose else { throw failure }
      Process.print("tutti: ignoring the \(failure.reason).", toStandardError: true)
    }
  }

  /// Trimmed, as a list from Windows leaves a carriage return on each. None if it is blank.
  static func values(of name: String, separatedBy marks: String) -> [Path] {
    (Process.variable(name)?.bytes ?? []).split(whereSeparator: marks.utf8.contains).compactMap {
      part in
      let trimmed = part.drop { $0 <= 32 }.reversed().drop { $0 <= 32 }.reversed()
      return trimmed.isEmpty ? nil : expandingHome(Array(trimmed))
    }
  }

  private static func expandingHome(_ bytes: [UInt8]) -> Path {
    guard bytes.starts(with: "~/".utf8), let home = Process.variable("HOME") else {
      return Path(bytes: bytes)
    }
    return home / Path(bytes: Array(bytes.dropFirst(2)))
  }
}
