import Core
import Feeds
import Library
import Media
import Posix
import Wire

/// Each parser of ours, with what must hold for any input besides that nothing traps.
enum Target: String, CaseIterable {
  case messages, snapcast, sendspin, mpd, playlists, cues, dates, markup, feeds, lyrics

  private static let address = "https://radio.invalid/shows/feed.xml"

  func run(_ bytes: [UInt8]) {
    switch self {
    case .messages: Self.play(bytes.split(separator: 10).map(Array.init))
    case .snapcast: Self.readSpeaker(bytes)
    case .sendspin: Self.readSendspin(bytes)
    case .mpd: Self.readMPD(bytes)
    case .playlists: Self.resolvePlaylist(bytes)
    case .cues: Self.splitFile(bytes)
    case .lyrics: Self.readLyrics(bytes)
    case .dates: Self.readTimes(bytes)
    case .markup:
      let text = RichText(markup: String(decoding: bytes, as: UTF8.self))
      Self.checkRoundTrip(text.json)
    case .feeds: Self.readFeed(bytes)
    }
  }

  private static func checkRoundTrip(_ json: JSON) {
    precondition((try? JSON(parsing: json.bytes, depthLimit: 64))?.bytes == json.bytes)
  }

  /// A message a line. Intents go on into a room with an instant decoder, as a host's would.
  private static func play(_ messages: [[UInt8]]) {
    let host = Member(id: MemberID(1), profile: Profile(name: "Host"), role: .admin)
    var room = Room(
      RoomSnapshot(name: "", bookmark: Bookmark(queue: Queue(limit: 8))), limits: Limits())
    room.roster.join(host)
    var now = ServerInstant.origin
    for bytes in messages {
      if let json = try? JSON(parsing: bytes, depthLimit: 32) { checkRoundTrip(json) }
      guard let fields = try? Fields(parsing: bytes, limits: Limits()),
        case .intent(var intent, let id)? = try? ClientMessage(fields)
      else { continue }
      if case .quiz(.start(let settings, _)) = intent {
        let songs = "abcdefg".map(String.init).map {
          Song(track: TrackID($0), label: $0, identity: $0, readings: [$0], traits: [])
        }
        var dealer = Dealer(songs: songs, seed: 1)
        intent = .quiz(.start(settings, (try? dealer.deal(settings)) ?? []))
      }
      now = now + .milliseconds(20 * bytes.count)
      room.handle(.deadlinePassed, now: now)
      room.tick(now: now) { TrackID("a") }
      _ = room.submit(intent, id: id, from: Caller(host.id, role: .admin), now: now)
      settle(&room, now: now)
      let context = RoomView.Context(date: 0, expires: nil, track: { _ in nil }, name: { _ in "" })
      checkRoundTrip(RoomView(of: room, at: now, context: context).full(id: "", queue: .null))
    }
  }

  private static func settle(_ room: inout Room, now: ServerInstant) {
    while case let effects = room.takeEffects(now: now), !effects.isEmpty {
      for case .audio(let command) in effects {
        if case .prepare(let track) = command {
          room.handle(.trackBecameReady(track, duration: MediaTime(.seconds(9))), now: now)
        }
        if case .seek = command { room.handle(.seekFinished, now: now) }
      }
      for case .findClip(let track, _) in effects {
        room.quiz.clipFound(in: track, at: .zero, now: now)
      }
    }
  }

  /// However the stream is cut, it reads the same.
  private static func readSpeaker(_ bytes: [UInt8]) {
    var whole = SnapcastReader(limits: Limits())
    var halves = SnapcastReader(limits: Limits())
    let cut = bytes.count / 2
    let requests = try? whole.read(bytes)
    precondition(requests == (try? halves.read(bytes[..<cut]) + halves.read(bytes[cut...])))
    var writer = SnapcastWriter()
    var output: [UInt8] = []
    for case .time(let id, let sent) in requests ?? [] {
      writer.write(.time(refersTo: id, sent: sent, received: .origin), to: &output, now: .origin)
    }
  }

  /// A decrypted message a line. Whatever the server would say of the device's own values is sound.
  private static func readSendspin(_ bytes: [UInt8]) {
    _ = try? SendspinInit(parsing: bytes, suites: ["a"], limits: Limits())
    _ = try? SendspinPairingToken(String(decoding: bytes, as: UTF8.self))
    var reader = SendspinReader(limits: Limits())
    for message in bytes.split(separator: 10) {
      let answer: SendspinMessage
      switch try? reader.read(Array(message)) {
      case nil: return
      case .time(let sent): answer = .time(sent: sent, received: .origin)
      case .state(let state): answer = .startImages(state.channels ?? [])
      case .hello(let hello):
        precondition(hello.formats.allSatisfy { (1..<65_000).contains($0.maxPacketBytes) })
        answer = .group(id: "", name: hello.name, isPlaying: false)
      default: continue
      }
      precondition((try? JSON(parsing: answer.text(now: .origin), depthLimit: 8)) != nil)
    }
  }

  /// However the stream is cut, it reads the same. No argument leads outside a list, or breaks a line.
  private static func readMPD(_ bytes: [UInt8]) {
    var (whole, halves) = (MPDReader(), MPDReader())
    let cut = bytes.count / 2
    let requests = try? whole.read(bytes)
    precondition(requests == (try? halves.read(bytes[..<cut]) + halves.read(bytes[cut...])))
    for case .command(let command) in requests ?? [] {
      _ = try? MPDSearch(command.arguments[...], ignoresCase: true)
      for text in command.arguments {
        precondition((try? MPDArgument.places(text, among: 3))?.upperBound ?? 0 <= 3)
        precondition((0...3).contains((try? MPDArgument.position(text, among: 3, current: 1)) ?? 0))
        var writer = MPDWriter()
        writer.field("a", text)
        writer.field("b", time: (try? MPDArgument.seconds(text)) ?? .zero)
        precondition(writer.bytes.count { $0 == 10 } == 2)
      }
    }
  }

  private static func resolvePlaylist(_ bytes: [UInt8]) {
    guard let playlist = try? PlaylistFile(bytes, entryLimit: 50) else { return }
    var index = LibraryIndex()
    index.update(
      ["a/one.mp3", "b/one.mp3", "Café.flac"].map { path in
        SharedFile(
          LibraryFile(
            track: Track(id: TrackID(path), path: path, title: path), folder: Path("/music"),
            name: Path(path), stamp: FileStamp(size: 1, modified: 1), touched: 1, fingerprint: path)
        )
      })
    let found = index.resolve(playlist, base: "/music/a")
    precondition(found.tracks.count + found.misses.count <= 50)
  }

  /// A file's tracks follow each other without a gap. The sheet's values go through the tags' rules.
  private static func splitFile(_ bytes: [UInt8]) {
    guard let sheet = try? CueSheet(String(guessing: bytes)) else { return }
    var whole = Description()
    whole.track.duration = bytes.count % 2 == 0 ? MediaTime(.seconds(600)) : .indefinite
    for file in sheet.files.indices {
      let ranges = ((try? sheet.tracks(in: file, describedAs: whole)) ?? []).map(\.range)
      precondition(zip(ranges, ranges.dropFirst()).allSatisfy { $0.end == $1.start })
      precondition(ranges.allSatisfy { !$0.frames(at: 44_100).isEmpty })
    }
  }

  /// Either all lines have times, which never go backwards, or none has.
  private static func readLyrics(_ bytes: [UInt8]) {
    let lyrics = Lyrics(file: bytes)
    let starts = lyrics.lines.compactMap(\.start)
    precondition(
      starts.count == (lyrics.isTimed ? lyrics.lines.count : 0) && starts == starts.sorted())
    precondition(
      (starts + lyrics.lines.flatMap(\.words).map(\.start)).allSatisfy { $0.isFinite && $0 >= 0 })
    precondition(lyrics.lines.allSatisfy { !$0.text.contains(where: \.isNewline) })
  }

  private static func readTimes(_ bytes: [UInt8]) {
    let head = Array("<rss><channel><item><title>T</title><pubDate>".utf8)
    let feed = head + bytes + "</pubDate><itunes:duration>".utf8 + bytes
    for episode in parse(feed + "</itunes:duration></item></channel></rss>".utf8)?.episodes ?? [] {
      precondition(episode.published.map(isoDate)?.count ?? 20 == 20 && episode.duration >= .zero)
    }
  }

  private static func readFeed(_ bytes: [UInt8]) {
    let keys = parse(bytes)?.episodes.map(\.key) ?? []
    precondition(Set(keys).count == keys.count)
    _ = try? OPML.parse(bytes, limit: 10)
    _ = try? FeedChapter.list(parsing: bytes, at: address)
    _ = FeedDocument.link(inPage: bytes, at: address)
    _ = WebAddress.typed(String(decoding: bytes.prefix(100), as: UTF8.self))
  }

  private static func parse(_ bytes: [UInt8]) -> FeedDocument? {
    try? FeedDocument(parsing: bytes, at: address, contentType: nil, episodeLimit: 20)
  }
}
