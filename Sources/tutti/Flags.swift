import Addresses
import Core
import Inputs
import Posix
import Runtime
import Server
import Transport

/// Every flag of `tutti serve`. The help, the manual page and the completions are made from these.
enum Flags {
  static var all: [Flag] { general + RelayFlags.broker + limits }

  static var data: Flag {
    Flag(name: "--data", value: .folder, help: "Data folder (default: ~/.local/share/tutti)") {
      $1.configuration.dataFolder = $0
    }
  }

  static var general: [Flag] {
    [
      Flag(name: "--host", value: .other("H"), help: "Address to listen on (default: all)") {
        $1.configuration.host = $0.text
      },
      Flag("--port", \.port, in: 0...65535, help: "Port to listen on; 0 takes a free one"),
      Flag(
        "--snapcast-port", port: \.snapcastPort,
        help: "Take Snapcast speakers on this port, usually 1704 (default: off)"),
      Flag(
        name: "--snapcast-codec", value: .word(SpeakerFormat.Codec.allCases.map(\.rawValue)),
        help: "pcm, flac or opus (default: pcm, or flac for an ESP32)"
      ) { value, settings throws(Failure) in
        settings.configuration.snapcastCodec = try Flag.choice(value) as SpeakerFormat.Codec
      },
      Flag(
        "--sendspin-port", port: \.sendspinPort,
        help: "Take Sendspin speakers on this port, usually 8927 (default: off)"),
      Flag(
        "--mpd-port", port: \.mpdPort,
        help: "Take MPD clients on this port, usually 6600 (default: off)"),
      Flag(
        "--source-port", port: \.sourcePort,
        help: "Also take DJ software on this port (default: off)"),
      Flag(
        name: "--input", value: .other("NAME=PATH"), help: "A named pipe that rooms can play",
        repeats: true
      ) {
        value, settings throws(Failure) in
        let input = try PipeSetting(value)
        guard
          !settings.configuration.inputs.contains(where: {
            $0.name == input.name || $0.path == input.path
          })
        else { throw Failure("has the name or the pipe of \(input.name.quoted) twice") }
        settings.configuration.inputs.append(input)
      },
      data,
      Flag(name: "--tls-cert", value: .file, help: "PEM certificate chain, to serve HTTPS") {
        $1.certificateChain = $0
      },
      Flag(name: "--tls-key", value: .file, help: "The certificate's PEM private key") {
        $1.certificateKey = $0
      },
      Flag(
        "--tls-self-signed", switching: \.signsOwnCertificate,
        help: "Also serve HTTPS on the next port, with a certificate of its own"),
      Flag("--tls-port", port: \.tlsPort, help: "Serve HTTPS here, and plain HTTP on --port"),
      Flag(name: "--public-url", value: .other("URL"), help: "What links and QR codes start with") {
        value, settings throws(Failure) in
        settings.configuration.publicURL = try address(value, like: "https://example.org/music/")
      },
      Flag(
        name: "--trusted-proxy", value: .other("IP"),
        help: "Believe X-Forwarded headers from this address or network", repeats: true
      ) { value, settings throws(Failure) in
        guard let range = AddressRange(value.text) else {
          let advice = value.text == "localhost" ? ": did you mean 127.0.0.1?" : ""
          throw Failure(
            "takes an address such as 127.0.0.1 or 10.0.0.0/8, not \(value.text.quoted)\(advice)")
        }
        settings.configuration.proxies.ranges.append(range)
      },
      Flag(
        name: "--allow-origin", value: .other("URL"), help: "Let pages from there use the server",
        repeats: true
      ) { value, settings throws(Failure) in
        let origin = try address(value, like: "https://example.org").origin
        settings.configuration.allowedOrigins.append(origin)
      },
      Flag(name: "--public", value: .folder, help: "The page's folder (default: near the program)")
      {
        $1.configuration.pageFolder = $0
      },
      Flag(
        "--open-rooms", switching: \.allowsOpenRooms,
        help: "Let anyone create a room for their own uploads"),
      Flag(
        "--hide-links", switching: \.hidesLinks,
        help: "Print no keys, for output that goes to a log"),
      Flag(
        "--no-discovery", switching: \.skipsDiscovery,
        help: "Do not announce the server on the local network"),
      Flag(
        "--allow-private-feeds", switching: \.allowsPrivateFeeds,
        help: "Fetch podcasts and stations from private addresses too"),
      Flag(
        "--allow-host-feeds", switching: \.allowsHostFeeds,
        help: "Let hosts add and remove podcasts and stations"),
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
      Flag("--max-speakers", \.limits.speakers, in: 1...100_000, help: "Speakers"),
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
      Flag("--max-stations", \.limits.stations, in: 0...100_000, help: "Radio stations"),
      Flag("--max-live", \.limits.liveItems, in: 0...1000, help: "Sources and stations at once"),
      Flag(
        "--live-mib", \.limits.liveMegabytes, in: 0...100_000_000,
        help: "Live sound kept for pausing"),
    ]
  }

  private static func address(_ value: Path, like example: String) throws(Failure) -> ServerAddress
  {
    if let address = ServerAddress(value.text) { return address }
    // The rest may be a room's key.
    let shown = String(value.text.prefix { $0 != "#" })
    let corrected = shown.contains("//") ? nil : ServerAddress("https://" + shown)
    throw Failure(
      "takes an address such as \(example), not \(shown.quoted)"
        + (corrected.map { ": did you mean \($0.url)?" } ?? ""))
  }
}
