import Core
import Posix
import Testing
import Wire

/// The messages that the JavaScript tests read too.
enum Examples {
  static func json(_ names: String...) throws -> JSON {
    let file = try File(#require(Path(#filePath).parent?.parent) / "Examples/messages.json")
    let all = try JSON(parsing: file.contents(limit: 1 << 20), depthLimit: 32)
    return try names.reduce(all) { try #require($0[$1]) }
  }
}

@Suite struct ExampleTests {
  static func instant(_ milliseconds: Int) -> ServerInstant {
    .origin + .milliseconds(milliseconds)
  }

  let member = Member(id: MemberID(1), profile: Profile(name: "Ada"), role: .dj)
  var room = Room(
    RoomSnapshot(name: "Kitchen", bookmark: Bookmark(queue: Queue(limit: 9))), limits: Limits())
  var tracks = [
    Track(id: TrackID("a"), path: "a.mp3", title: "A"),
    Track(id: TrackID("b"), path: "b.mp3", title: "B"),
  ]

  init() {
    tracks[0].artists = ["Tutti"]
    tracks[0].duration = MediaTime(value: 4, timescale: 1)
    tracks[0].pictureKey = "k"
    tracks[1].pictureKey = "k"
    room.roster.join(member)
    let now = Self.instant(10_000)
    let caller = Caller(member.id, role: .host)
    var options = OptionsChange()
    options.requests = true
    _ = room.submit(
      .playback(.enqueue(tracks.map(\.id), next: false)), id: nil, from: caller, now: .origin)
    _ = room.takeEffects(now: .origin)
    for intent in [
      RoomIntent.playback(.play), .options(options), .party(.request(tracks[1].id)),
      .party(.chat("Hello")), .party(.react(.fire)),
    ] {
      _ = room.submit(intent, id: nil, from: caller, now: now)
    }
    room.handle(.trackBecameReady(tracks[0].id, duration: tracks[0].duration), now: now)
    room.handle(.seekFinished, now: now)
    room.handle(.trackEnded(epoch: 2, at: Self.instant(14_020), failure: nil), now: now)
  }

  @Test func theServerSendsTheExamples() throws {
    var context = RoomView.Context(
      date: 1_800_000_000, expires: nil, track: { id in tracks.first { $0.id == id } },
      name: { _ in "Ada" })
    context.stream.lead = .milliseconds(8200)
    let view = RoomView(of: room, at: Self.instant(10_000), context: context)
    let party = PartyView(view)
    let later = Self.instant(11_520)
    let messages: [String: ServerMessage] = [
      "welcome": .welcome(
        room: (RoomID("r"), "Kitchen", "k"), member: member, token: "t", codec: .pcm,
        clock: "c",
        site: Site(page: "p", securePort: 8441)),
      "time": .time(sent: 1.25, received: Self.instant(10_000), replied: Self.instant(10_001)),
      "state": .state(view),
      "position": .position(room.visiblePlayback.timeline.segment(at: later), at: later),
      "members": .members(room.roster),
      "you": .you(member), "score": .score(view, of: member.id), "tally": .tally(party),
      "queue": .queue(party),
      "requests": .requests(party),
      "votes": .votes(party, of: .member(member.id)), "chat": .chat(party, after: nil),
      "applied": .result(.text("page-1"), .applied),
      "refused": .result(.text("page-2"), .refused(Refusal(.noNextTrack, "No."))),
      "notice": .skipped(TrackID("b"), title: "B", reason: "it is gone"),
      "error": .error(Refusal(.unauthorized, "No.")),
    ]
    for (name, message) in messages { #expect(try message.json == Examples.json("server", name)) }
  }

  @Test func theServerSendsTheExampleAudio() throws {
    var bytes: [UInt8] = []
    AudioMessage(
      codec: .opus, start: Self.instant(11_000), skippedFrames: 0, restarts: true,
      packets: [[248, 255], [252]],
      timeline: room.visiblePlayback.timeline
    ).write(to: &bytes)
    guard case .string(let expected) = try Examples.json("audio", "bytes") else {
      throw Refusal(.notFound, "")
    }
    #expect(
      bytes.map { String(Int($0) + 256, radix: 16).dropFirst() }.joined()
        == expected.filter { $0 != " " })
  }

  @Test func theServerReadsTheExamples() throws {
    func read(_ name: String) throws -> ClientMessage {
      try ClientMessage(Fields(Examples.json("client", name)))
    }
    #expect(try read("time") == .time(sent: 1.25))
    let change = SettingsChange(delay: .milliseconds(230), channel: .left)
    #expect(try read("configure") == .intent(.device(.configure(nil, change)), id: nil))
    #expect(
      try read("report") == .report(roundTrip: .milliseconds(4), outputLatency: .milliseconds(120)))
    #expect(
      try read("seek")
        == .intent(.playback(.seek(to: MediaTime(value: 25, timescale: 2))), id: .text("page-1")))
    #expect(
      try read("next") == .intent(.playback(.skip(.forward, from: EntryID(1))), id: .text("page-2"))
    )
    guard case .hello(let first) = try read("hello"),
      case .hello(let again) = try read("helloAgain")
    else {
      throw Refusal(.helloRequired, "")
    }
    #expect(first.key == "k" && first.name == "Ada" && first.codec == .opus && first.token == nil)
    #expect(
      again.token == "t" && again.resume?.epoch == 2 && again.resume?.from == Self.instant(17_500))
  }
}
