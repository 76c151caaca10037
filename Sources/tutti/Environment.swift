import Core
import Posix

/// The `TUTTI_*` variables.
enum Environment {
  static let fileFlag = "--env-file"
  static let folders = "TUTTI_FOLDERS"

  /// The variables that have no flag of `serve`.
  static let others = [
    (folders, "The FOLDERs, with colons between them"),
    ("TUTTI_ADMIN_TOKEN", "The admin token (default: made once, kept in the data folder)"),
    ("TUTTI_LINK", "The LINK for remote, which keeps its key out of the process list"),
  ]

  static var names: [String] {
    ((Flags.all + [RelayFlags.name]).map(\.name) + [fileFlag, "--server", "--ca-file", "--json"])
      .map(\.variableName)
      + others.map(\.0)
  }

  /// Loads the variables of `--env-file`, except those already set. Returns the arguments without
  /// that flag.
  static func loadFile(namedIn arguments: [Path]) throws(Failure) -> [Path] {
    let (given, others) = try Arguments.extract(fileFlag, from: arguments)
    if let file = given ?? Process.setting(fileFlag) {
      let settings = try Failure.explaining("cannot use \(file.text.quoted)") {
        () throws(Failure) in
        try SettingsFile(File(file).contents(limit: SettingsFile.maxBytes), known: names).values
      }
      for (name, value) in settings where Process.variable(name) == nil {
        Process.setVariable(name, to: Path(value))
      }
    }
    return others
  }

  /// Refuses a mistyped variable. Any other unknown `TUTTI_` name may be another program's, and
  /// only gets a warning.
  static func checkNames() throws(Failure) {
    let known = names
    for name in Process.variableNames where name.hasPrefix("TUTTI_") && !known.contains(name) {
      let failure = Failure(unknown: "setting", name, among: known)
      guard !Suggestion(for: name, among: known).isTypo else { throw failure }
      Process.print("tutti: ignoring the \(failure.reason).", toStandardError: true)
    }
  }
}
