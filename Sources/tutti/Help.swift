import Posix

/// What `--help`, the manual page and the completions say.
enum Help {
  typealias Row = (term: String, meaning: String)
  typealias Option = (name: String, value: Flag.Value, help: String)

  struct Entry {
    let name: String
    let usage: String
    let summary: String
    /// The kind of its operands, for completion.
    var operands = Flag.Value.none
    var options: [Option] = []
  }

  static let version = "0.2.0"
  static let purpose = "plays music to many browsers at the same instant"
  static let variables = """
    Every flag but those of remote's actions is also a variable: TUTTI_TLS_CERT for --tls-cert. The flag wins.
    A switch takes true or false. --trusted-proxy, --allow-origin and --nats may be repeated, and
    their variables take lists with commas.
    Of serve's options, relay takes --host, --port, --source-port, --tls-cert, --tls-key, --tls-port,
    --trusted-proxy, --log-level, --log-format and --max-per-address.
    """

  private static let actions: [Row] = [
    ("status | queue", "What is playing, or the whole queue"),
    ("play | pause | toggle", "Resume or pause"),
    ("next | previous", "Step through the queue"),
    ("seek TIME", "Go to 83 or 1:23, or move by +15 or -1:00"),
    ("search QUERY...", "Find artists, albums, tracks, playlists and podcasts"),
    ("albums | playlists [QUERY...]", "List them all, or those that match"),
    ("play QUERY...", "Play the best artist, album, playlist or track now"),
    ("add QUERY...", "Queue the best track"),
    ("clear | shuffle", "Clear or shuffle what is to come"),
    ("undo", "Take back this key's last queue edit"),
    ("volume [0-100 | +N | -N]", "Show, set or step the room's volume"),
    ("say TEXT...", "Write in the room's chat"),
    ("watch", "Print changes and chat until Ctrl-C"),
    ("rooms", "List the rooms that the key opens"),
    ("create | rename NAME", "Make a room, or rename this one"),
    ("delete", "Delete this room"),
    ("group ROOM", "Play along with ROOM"),
    ("everywhere | ungroup", "Play in all rooms, or take this one out of its group"),
    ("move ROOM", "Move the queue and the position to ROOM"),
    ("sleep (30m|track|off)", "Fade out after a time, or at the track's end"),
    ("alarms", "List the room's alarms"),
    ("alarm 7:30 [QUERY...]", "Wake with the best match, or with the library"),
    ("alarm (on|off|delete) ID", "Change an alarm"),
    ("speakers", "List the speakers that are connected"),
    ("assign | unassign SPEAKER", "Put a speaker in this room, or in none"),
    ("name SPEAKER NAME", "Rename a speaker"),
    ("pair LEFT RIGHT", "Make two of the room's devices a stereo pair"),
    ("household", "List the household links"),
    ("household (add|delete) NAME", "Make one, for the ROOMs that follow or all; or revoke it"),
    ("household rooms NAME ROOM...", "Change the rooms that one opens"),
  ]
  private static let houseOptions: [Option] = [
    ("--room", .other("ROOM"), "Act on this room, by name or id"),
    ("--group", .none, "For volume: the whole group's"),
    ("--max", .none, "For volume: the room's maximum"),
    ("--podcast", .none, "For alarm: look only among podcasts"),
    ("--days", .other("DAYS"), "For alarm: mon-fri, sat,sun or once (default: daily)"),
    ("--volume", .other("N"), "For alarm: the volume to rise to (default: 50)"),
    ("--for", .other("TIME"), "For alarm: how long it plays, or ever (default: 1h)"),
    ("--zone", .other("ZONE"), "For alarm: such as Europe/Berlin (default: the server's)"),
  ]
  private static let musicOptions: [Option] =
    ["track", "album", "artist", "playlist", "station"].map {
      ("--\($0)", .none, "Look only among \($0)s")
    }
    + [
      ("--shuffle", .none, "Queue its tracks in a random order"),
      ("--next", .none, "For add: queue it next"),
    ]
  private static let file: Option = (
    Environment.fileFlag, .file, "Read TUTTI_* variables from a file"
  )
  private static let json: Option = ("--json", .none, "Print JSON")
  private static let authority: Option = ("--ca-file", .file, "Trust a private certificate")
  private static let server: Option = (
    "--server", .other("URL"), "The server (default: this machine's)"
  )

  static var commands: [Entry] {
    let serving = Flags.all.map(option) + [file]
    let data = option(Flags.data)
    let verbs = actions.flatMap {
      $0.term.split(separator: " ").filter { $0.allSatisfy(\.isLowercase) }
    }
    return [
      Entry(
        name: "serve", usage: "[FOLDER...] [OPTION...]",
        summary: "Play the music in each FOLDER, or demo tunes, and print links", operands: .folder,
        options: serving),
      Entry(
        name: "relay", usage: "--nats URL [OPTION...]",
        summary: "Serve a server's rooms from another machine, through NATS",
        options: RelayFlags.all.map(option) + [file]),
      Entry(
        name: "doctor", usage: "[FOLDER...] [OPTION...]",
        summary: "Check what serve would need, and say how to fix it", operands: .folder,
        options: serving),
      Entry(
        name: "backup", usage: "FILE [--data DIR]",
        summary: "Save the rooms, library and uploads, even while the server runs",
        operands: .file, options: [data, file]),
      Entry(
        name: "restore", usage: "FILE [--data DIR]",
        summary: "Put a backup in place, while the server is stopped",
        operands: .file, options: [data, file]),
      Entry(
        name: "remote", usage: "[LINK] ACTION [--json] [--ca-file F]",
        summary: "Control the room that LINK opens",
        operands: .word(Set(verbs).map(String.init).sorted()),
        options: [json, authority, file] + musicOptions + houseOptions),
      Entry(
        name: "rooms", usage: "[--server URL] [--data DIR] [--json] [--ca-file F]",
        summary: "List the rooms of a server, with their links",
        options: [server, data, json, authority, file]),
      Entry(
        name: "completions", usage: "bash | zsh | fish", summary: "Print completions for a shell",
        operands: .word(Shell.allCases.map(\.rawValue))),
      Entry(name: "manual", usage: "", summary: "Print the manual page, for man"),
    ]
  }

  static var tables: [(title: String, rows: [Row])] {
    [
      ("Commands", commands.map { ($0.name, $0.summary) }),
      ("Actions of remote", actions),
      ("Options of play and add", musicOptions.map { ($0.name, $0.help) }),
      ("Other options of remote", houseOptions.map { ($0.name, $0.help) }),
      ("Options of serve and doctor", Flags.general.map { ($0.usage, $0.help) }),
      (
        "Options for relays",
        (RelayFlags.broker + [RelayFlags.name]).map { ($0.usage, $0.help) }
      ),
      ("Limits", Flags.limits.map { ($0.usage, $0.help) }),
      (
        "Other options",
        [
          ("--env-file F", file.help + ", for any command"), (json.name, json.help),
          ("--ca-file F", authority.help), ("--server URL", server.help),
        ]
      ),
      ("Environment", Environment.others),
    ]
  }

  static var text: String {
    let usages = commands.map {
      ["tutti", $0.name, $0.usage].filter { !$0.isEmpty }.joined(separator: " ")
    }
    let sections = tables.map { title, rows in
      rows.reduce(title + ":") { text, row in
        "\(text)\n  \(row.term)\(String(repeating: " ", count: max(24 - row.term.count, 1)))\(row.meaning)"
      }
    }
    let usage = "Usage: " + (usages + ["tutti --help | --version"]).joined(separator: "\n       ")
    return (["Tutti \(purpose).", usage] + sections + [variables]).joined(separator: "\n\n")
  }

  private static func option(_ flag: Flag) -> Option { (flag.name, flag.value, flag.help) }
}
