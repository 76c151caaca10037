import Core
import Crypto
import Media
import Posix
import Remote
import Server

enum Command {
  case help
  case version
  case serve(Configuration)
  case backup(Path, dataFolder: Path?)
  /// These two read their own arguments, as `--json` changes how a mistake is reported.
  case remote(arguments: [Path])
  case rooms(arguments: [Path])
  /// For the server's own use.
  case helper(niceness: Int32)

  init(arguments: [Path]) throws(Failure) {
    let words = arguments.map(\.text).prefix { $0 != "--" }
    if words.contains("--help") || words.contains("-h") || words.first == "help" {
      self = .help
    } else if words.contains("--version") {
      self = .version
    } else if words.first == "serve" {
      self = .serve(
        try Self.configuration(from: arguments.dropFirst(), flags: Flag.general + Flag.limits))
    } else if words.first == "backup" {
      let parsed = try Self.configuration(
        from: arguments.dropFirst(), flags: Flag.general.filter { $0.name == "--data" })
      guard parsed.folders.count == 1 else { throw Failure("backup needs one FILE to write") }
      self = .backup(parsed.folders[0], dataFolder: parsed.dataFolder)
    } else if words.first == "remote" {
      self = .remote(arguments: Array(arguments.dropFirst()))
    } else if words.first == "rooms" {
      self = .rooms(arguments: Array(arguments.dropFirst()))
    } else if words.first == HelperService.command, let niceness = words.last.flatMap({ Int32($0) })
    {
      self = .helper(niceness: niceness)
    } else if let word = words.first {
      throw Self.unknown(
        word, known: ["serve", "backup", "remote", "rooms", "--help", "--version"])
    } else {
      throw Failure("no command was given: try \"tutti serve FOLDER\" or \"tutti --help\"")
    }
  }

  static var helpText: String {
    func table(_ flags: [Flag]) -> String {
      flags.map { flag in
        let usage = "  \(flag.name) \(flag.valueName)"
        return usage + String(repeating: " ", count: max(26 - usage.count, 1)) + flag.help
      }.joined(separator: "\n")
    }
    return """
      Tutti plays music to many browsers at the same instant.

      Usage: tutti serve [FOLDER...] [OPTION...]
             tutti backup FILE [--data DIR]
             tutti remote [LINK] ACTION [--json] [--ca-file F]
             tutti rooms [--server URL] [--data DIR] [--json] [--ca-file F]
             tutti --help | --version

      serve plays the music in each FOLDER, or demo tunes if none is given, and prints links.
      backup copies the database to FILE. It is safe while the server runs.
      remote controls the room that LINK opens. rooms lists a server's rooms and their links.
      Both print JSON with --json, and trust a private certificate with --ca-file.

      Actions of remote:
        status | queue          What is playing, or the whole queue
        play | pause            Resume or pause
        next | previous         Step through the queue
        seek TIME               Go to 83 or 1:23, or move by +15 or -1:00
        add [--next] QUERY...   Queue the best match, at the end or next
        volume [0-100]          Show or set the room's volume
        say TEXT...             Write in the room's chat
        watch                   Print changes and chat until Ctrl-C

      Options of serve:
      \(table(Flag.general))

      Limits of serve:
      \(table(Flag.limits))

      Environment:
        TUTTI_ADMIN_TOKEN       The admin token (default: made once, kept in the data folder)
        TUTTI_LINK              The LINK for remote, which keeps its key out of the process list
        TUTTI_SERVER            The server for rooms (default: \(RemoteControl.defaultServer))
      """
  }

  private static func configuration(from arguments: ArraySlice<Path>, flags: [Flag]) throws(Failure)
    -> Configuration
  {
    var settings = Settings()
    var rest = arguments
    while let argument = rest.popFirst() {
      if argument.text == "--" {
        settings.configuration.folders += rest
        break
      }
      guard argument.text.hasPrefix("-") else {
        settings.configuration.folders.append(argument)
        continue
      }
      let parts = argument.bytes.split(
        separator: UInt8(ascii: "="), maxSplits: 1, omittingEmptySubsequences: false
      )
      .map { Path(bytes: Array($0)) }
      guard let flag = flags.first(where: { $0.name == parts[0].text }) else {
        throw unknown(parts[0].text, known: flags.map(\.name))
      }
      if flag.valueName.isEmpty {
        guard parts.count == 1 else { throw Failure("\(flag.name) takes no value") }
        try flag.apply(argument, &settings)
        continue
      }
      let value =
        parts.count > 1 ? parts[1] : rest.popFirst().flatMap { $0.text.hasPrefix("--") ? nil : $0 }
      guard let value, !value.bytes.isEmpty else { throw Failure("\(flag.name) needs a value") }
      try flag.apply(value, &settings)
    }
    switch (settings.certificateChain, settings.certificateKey) {
    case (let chain?, let key?):
      settings.configuration.certificate = Certificate(chain: chain, key: key)
    case (nil, nil): break
    default: throw Failure("--tls-cert and --tls-key must be given together")
    }
    return settings.configuration
  }

  private static func unknown(_ word: String, known: [String]) -> Failure {
    let distances = known.map {
      (name: $0, edits: Array($0).difference(from: Array(word.prefix(100))).count)
    }
    let nearest = distances.filter { $0.edits <= 3 }.min { $0.edits < $1.edits }
    let advice = nearest.map { "did you mean \($0.name)?" } ?? "see tutti --help"
    // The word may be a room's link, whose key must stay out of logs.
    let shown = String(word.prefix { $0 != "#" }).quoted
    return Failure("unknown \(word.hasPrefix("-") ? "flag" : "command") \(shown): \(advice)")
  }
}
