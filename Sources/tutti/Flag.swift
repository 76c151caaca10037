import Core
import Posix
import Server

/// What the flags of `tutti serve` have said so far.
struct Settings {
  var configuration = Configuration()
  var certificateChain: Path?
  var certificateKey: Path?
}

struct Flag {
  let name: String
  /// Empty for a switch, which takes no value.
  let valueName: String
  let help: String
  let apply: (Path, inout Settings) throws(Failure) -> Void

  static var general: [Flag] {
    [
      Flag(name: "--host", valueName: "H", help: "Address to listen on (default: all)") {
        $1.configuration.host = $0.text
      },
      Flag("--port", \.port, in: 0...65535, help: "Port to listen on; 0 takes a free one"),
      Flag(
        name: "--snapcast-port", valueName: "N",
        help: "Take Snapcast speakers on this port, usually 1704 (default: off)"
      ) {
        value, settings throws(Failure) in
        settings.configuration.snapcastPort = try number(
          value, for: "--snapcast-port", in: 0...65535)
      },
      Flag(name: "--data", valueName: "DIR", help: "Data folder (default: ~/.local/share/tutti)") {
        $1.configuration.dataFolder = $0
      },
      Flag(name: "--tls-cert", valueName: "F", help: "PEM certificate chain, to serve HTTPS") {
        $1.certificateChain = $0
      },
      Flag(name: "--tls-key", valueName: "F", help: "The certificate's PEM private key") {
        $1.certificateKey = $0
      },
      Flag(
        name: "--allow-origin", valueName: "URL",
        help: "Let pages from there open sockets; may be repeated"
      ) {
        value, settings throws(Failure) in
        guard value.text.hasPrefix("http://") || value.text.hasPrefix("https://") else {
          throw Failure(
            "--allow-origin takes an origin such as https://example.org, not \(value.text.quoted)")
        }
        settings.configuration.allowedOrigins.append(value.text)
      },
      Flag(
        name: "--public", valueName: "DIR", help: "The page's folder (default: near the program)"
      ) {
        $1.configuration.pageFolder = $0
      },
      Flag(
        name: "--open-rooms", valueName: "", help: "Let anyone create a room for their own uploads"
      ) {
        $1.configuration.allowsOpenRooms = true
      },
      Flag(
        name: "--hide-links", valueName: "", help: "Print no keys, for output that goes to a log"
      ) {
        $1.configuration.hidesLinks = true
      },
      Flag(
        name: "--allow-private-feeds", valueName: "",
        help: "Fetch podcasts from private addresses too"
      ) {
        $1.configuration.allowsPrivateFeeds = true
      },
      Flag(name: "--allow-host-feeds", valueName: "", help: "Let hosts add and remove podcasts") {
        $1.configuration.allowsHostFeeds = true
      },
      Flag(
        "--refresh-minutes", \.refreshMinutes, in: 0...100_000,
        help: "Between a feed's refreshes; 0 for none"),
      Flag("--log-level", \.logLevel),
      Flag("--log-format", \.logFormat),
      Flag("--opus-bitrate", \.opusKilobits, in: 16...510, help: "Opus rate in kbit/s"),
      Flag(
        "--rescan-minutes", \.rescanMinutes, in: 0...100_000,
        help: "Between scans, for network drives; 0 for none"),
    ]
  }

  static var limits: [Flag] {
    [
      Flag(
        "--max-message-bytes", \.limits.messageBytes, in: 1024...16_777_216,
        help: "Socket message or JSON body"),
      Flag("--max-json-depth", \.limits.jsonDepth, in: 4...256, help: "Nesting in JSON"),
      Flag(
        "--handshake-seconds", \.limits.handshakeSeconds, in: 1...600,
        help: "To finish a request, or to say hello"),
      Flag(
        "--max-per-address", \.limits.connectionsPerAddress, in: 1...1_000_000,
        help: "Connections from one address"),
      Flag(
        "--max-listeners", \.limits.listenersPerRoom, in: 1...1_000_000, help: "Sockets in a room"),
      Flag("--max-rooms", \.limits.rooms, in: 1...1_000_000, help: "Rooms"),
      Flag("--max-devices", \.limits.devices, in: 1...10_000_000, help: "Device tokens remembered"),
      Flag("--max-speakers", \.limits.speakers, in: 1...100_000, help: "Snapcast speakers"),
      Flag("--max-queue", \.limits.queueEntries, in: 1...1_000_000, help: "Entries in a queue"),
      Flag(
        "--max-seeks", \.limits.seeksPerSecond, in: 1...1_000_000,
        help: "Seeks a second from one member"),
      Flag("--max-tracks", \.limits.tracks, in: 1...10_000_000, help: "Tracks in the library"),
      Flag("--max-playlists", \.limits.playlists, in: 0...100_000, help: "Saved playlists"),
      Flag("--max-playlist-mib", \.limits.playlistMegabytes, in: 1...64, help: "A playlist file"),
      Flag(
        "--max-upload-mib", \.limits.uploadMegabytes, in: 0...1_000_000, help: "An uploaded file"),
      Flag(
        "--room-quota-mib", \.limits.roomUploadMegabytes, in: 0...100_000_000,
        help: "A room's uploads"),
      Flag(
        "--total-quota-mib", \.limits.allUploadMegabytes, in: 0...100_000_000,
        help: "All rooms' uploads"),
      Flag(
        "--max-uploads", \.limits.uploadsPerRoom, in: 0...10_000, help: "Uploads kept in a room"),
      Flag(
        "--max-chats", \.limits.chatsPerMinute, in: 1...60_000,
        help: "Messages a minute from one member"),
      Flag(
        "--max-requests", \.limits.requestsPerRoom, in: 0...1000, help: "Requests waiting in a room"
      ),
      Flag(
        "--max-own-requests", \.limits.requestsPerMember, in: 0...1000,
        help: "Requests waiting from one member"),
      Flag("--code-minutes", \.limits.codeMinutes, in: 1...1440, help: "Life of a short code"),
      Flag("--max-open-rooms", \.limits.openRooms, in: 0...1_000_000, help: "Open rooms"),
      Flag(
        "--open-room-mib", \.limits.openRoomMegabytes, in: 0...100_000_000,
        help: "An open room's uploads"),
      Flag(
        "--open-room-minutes", \.limits.openRoomMinutes, in: 1...10_000_000,
        help: "Life of an open room"),
      Flag("--max-feeds", \.limits.feeds, in: 0...100_000, help: "Podcasts"),
      Flag(
        "--max-feed-mib", \.limits.feedMegabytes, in: 1...1024, help: "A feed, with all its pages"),
      Flag(
        "--max-episodes", \.limits.episodesPerFeed, in: 1...25_000,
        help: "Episodes kept of a podcast"),
      Flag(
        "--max-episode-mib", \.limits.episodeMegabytes, in: 1...1_000_000,
        help: "An episode's audio"),
      Flag(
        "--cache-mib", \.limits.cacheMegabytes, in: 1...100_000_000, help: "All downloaded episodes"
      ),
    ]
  }
}

extension Flag {
  fileprivate init(
    _ name: String, _ setting: WritableKeyPath<Configuration, Int>, in range: ClosedRange<Int>,
    help: String
  ) {
    self.init(
      name: name, valueName: "N", help: "\(help) (default: \(Configuration()[keyPath: setting]))"
    ) {
      value, settings throws(Failure) in
      settings.configuration[keyPath: setting] = try Self.number(value, for: name, in: range)
    }
  }

  fileprivate init<Choice: CaseIterable & RawRepresentable<String>>(
    _ name: String, _ setting: WritableKeyPath<Configuration, Choice>
  ) {
    let words = Choice.allCases.map(\.rawValue)
    let list = words.dropLast().joined(separator: ", ") + " or \(words.last ?? "")"
    self.init(
      name: name, valueName: "WORD",
      help: "\(list) (default: \(Configuration()[keyPath: setting].rawValue))"
    ) { value, settings throws(Failure) in
      guard let choice = Choice(rawValue: value.text) else {
        throw Failure("\(name) takes \(list), not \(value.text.quoted)")
      }
      settings.configuration[keyPath: setting] = choice
    }
  }

  fileprivate static func number(_ value: Path, for flag: String, in range: ClosedRange<Int>)
    throws(Failure) -> Int
  {
    guard let number = Int(value.text), range.contains(number) else {
      throw Failure(
        "\(flag) takes a whole number from \(range.lowerBound) to \(range.upperBound), not \(value.text.quoted)"
      )
    }
    return number
  }
}
