/// The help, as roff.
enum ManualPage {
  private static let files: [Help.Row] = [
    ("~/.local/share/tutti", "The data folder, unless --data or XDG_DATA_HOME says otherwise"),
    ("/etc/default/tutti", "The settings of the Debian package's service"),
    ("/var/lib/tutti", "That service's data folder"),
  ]

  static var text: String {
    let synopsis = Help.commands.map {
      ".B tutti \($0.name)\n" + ($0.usage.isEmpty ? "" : escaped($0.usage) + "\n") + ".br"
    }
    return """
      .TH TUTTI 1 "" "Tutti \(Help.version)" "User Commands"
      .SH NAME
      tutti \\- \(Help.purpose)
      .SH SYNOPSIS
      \(synopsis.joined(separator: "\n"))
      .SH DESCRIPTION
      Tutti is a listening server. Every browser and speaker in a room plays the same sample at the
      same instant, and follows when a DJ pauses, seeks or skips.
      \(Help.tables.map(section).joined(separator: "\n"))
      .PP
      \(escaped(Help.variables))
      \(section("Files", rows: files))
      .SH SIGNALS
      SIGINT and SIGTERM save and stop. SIGHUP loads the certificate again, and keeps every listener.
      .SH EXIT STATUS
      0 for success, 2 for a mistake in a flag or a setting, and 1 for most other failures.
      .SH SEE ALSO
      The full manual is in share/doc/tutti, under the prefix that Tutti was installed in.
      """
  }

  private static func section(_ title: String, rows: [Help.Row]) -> String {
    rows.reduce(".SH \(title.uppercased())") {
      "\($0)\n.TP\n\\fB\(escaped($1.term))\\fR\n\(escaped($1.meaning))"
    }
  }

  private static func escaped(_ text: String) -> String {
    text.map { ["-": "\\-", "~": "\\(ti", "'": "\\(aq"][$0] ?? String($0) }.joined()
  }
}
