import Core
import Crypto
import Library
import Media
import Posix
import Store
import TestSupport
import Testing

@Suite struct DatabaseTests {
  let scratch: Scratch
  let folder: DataFolder

  init() throws {
    scratch = try Scratch()
    folder = try DataFolder(scratch.path)
  }

  func reopened(adminToken: String = "admin") throws -> (database: Database, state: SavedState) {
    let database = try Database(in: folder)
    return (database, try database.load(adminToken: Digest(of: adminToken), queueLimit: 1))
  }

  func save(_ edit: (inout Changes) -> Void) throws {
    var changes = Changes()
    edit(&changes)
    try reopened().database.write(changes, isDurable: true)
  }

  func file(_ id: String, missingSince: Int? = nil) -> LibraryFile {
    var track = Track(id: TrackID(id), path: "a'; DROP TABLE tracks;--\n.mp3", title: "父")
    track.artists = ["A", "\u{301}B"]
    track.genres = ["Folk"]
    track.album = "C"
    track.albumID = "c"
    track.disc = 1
    track.number = 2
    track.year = 1997
    track.pictureKey = "key"
    track.chapters = [
      Chapter(title: "", start: .zero),
      Chapter(title: "Part 2", start: MediaTime(.seconds(9)), hasPicture: true),
    ]
    track.description = "One.\n\nTwo."
    var file = LibraryFile(
      track: track, folder: Path("/music"), name: Path(bytes: [0xFF, 0x41]),
      stamp: FileStamp(size: 5, modified: -7), touched: .max, fingerprint: "print")
    file.adopt(
      Analysis(
        duration: MediaTime(value: 441_001, timescale: 44_100), loudness: nil, peak: 0.5,
        index: SeekIndex(step: 1024, offsets: [0, 1 << 33])))
    file.missingSince = missingSince
    return file
  }

  @Test func tracksAndPlaylistsComeBackWhole() throws {
    let playlist = Playlist(
      id: "p", name: "Née", owner: RoomID("r"), tracks: ["b", "a", "b"].map(TrackID.init))
    try save {
      $0.tracks[TrackID("a")] = SharedFile(file("a"))
      $0.waveforms[TrackID("a")] = [0, 9, 255]
      $0.playlists["p"] = playlist
    }
    let (database, state) = try reopened()
    #expect(state.tracks.map(\.value) == [file("a")] && state.playlists == [playlist])
    #expect(try database.waveform(of: TrackID("a")) == [0, 9, 255])
  }

  @Test func aRoomComesBackWholeEvenUnderALowerQueueLimit() throws {
    let entries = [(7, Author.library), (3, .sender(.member(MemberID(4))))].map {
      QueueEntry(id: EntryID($0), track: TrackID("t\($0)"), addedBy: $1)
    }
    var bookmark = Bookmark(queue: Queue(limit: 9, entries: entries, lastNumber: 8))
    bookmark.entry = EntryID(3)
    bookmark.position = MediaTime(.milliseconds(1234))
    bookmark.isPlaying = true
    var snapshot = RoomSnapshot(name: "Kitchen", bookmark: bookmark)
    snapshot.options.levelling = false
    snapshot.options.crossfade = .seconds(3)
    snapshot.options.mode = .line
    snapshot.options.volume = 0.5
    snapshot.options.isLocked = true
    snapshot.options.skipVotes = true
    let request = Request(
      id: RequestID(2), track: TrackID("r"), by: .key(.dj),
      voters: [.key(.dj), .member(MemberID(4))])
    snapshot.board = RequestBoard(requests: [request], lastNumber: 5)
    snapshot.line = DJLine(order: [9, 4].map(MemberID.init))
    snapshot.history = History(plays: [History.Play(entry: entries[1], start: .thisRun(.origin))])
    let room = SavedRoom(
      id: RoomID("r"), keys: RoomKeys(), isFirst: true, expires: 99, snapshot: snapshot)
    try save { $0.rooms[room.id] = room }
    let back = try #require(reopened().state.rooms.first)
    #expect(
      back.keys == room.keys && back.isFirst && back.expires == 99
        && back.snapshot.bookmark.isPlaying
    )
    #expect(back.snapshot.options == snapshot.options && back.snapshot.line == snapshot.line)
    #expect(back.snapshot.board.requests == [request] && back.snapshot.board.lastNumber == 5)
    #expect(back.snapshot.history.plays.map(\.entry.addedBy) == [entries[1].addedBy])
    let playback = Playback(back.snapshot.bookmark)
    #expect(playback.queue.entries.map(\.addedBy) == entries.map(\.addedBy))
    #expect(
      playback.queue.entries == entries && playback.queue.lastNumber == 8
        && playback.queue.freePlaces == 0)
    #expect(playback.destination(now: .origin).entry == entries[1])
    #expect(playback.destination(now: .origin).position == bookmark.position)
  }

  @Test func aNewAdminTokenEndsOnlyAdminRoles() throws {
    var device = Device(token: Digest(of: "token"), profile: Profile(name: "Ada"))
    var membership = Membership(role: .dj, link: Digest(of: "key"))
    membership.admission = .banned
    membership.isMuted = true
    device.memberships = [RoomID("a"): Membership(role: .admin), RoomID("b"): membership]
    device.profile.settings.allowsRemote = false
    device.profile.settings.delay = .milliseconds(230)
    try save { $0.devices[MemberID(4)] = device }
    #expect(try reopened().state.devices[MemberID(4)]?.memberships == device.memberships)
    let back = try reopened(adminToken: "other").state.devices[MemberID(4)]
    #expect(
      back?.memberships == [RoomID("b"): membership] && back?.profile == device.profile
        && back?.token == device.token)
  }

  @Test func aLongMissingTrackIsForgottenUnlessSomethingNamesItOrTheDateIsWrong() throws {
    let today = Process.earliestCredibleDate + 100 * 86_400
    let old = Process.earliestCredibleDate
    var changes = Changes()
    for (id, date) in [("old", old), ("listed", old), ("recent", today), ("unset", 1)] {
      changes.tracks[TrackID(id)] = SharedFile(file(id, missingSince: date))
    }
    changes.playlists["p"] = Playlist(id: "p", name: "", owner: nil, tracks: [TrackID("listed")])
    try Database(in: folder).write(changes, isDurable: true)
    func kept(on date: Int) throws -> [String] {
      try Database(in: folder).load(adminToken: Digest(of: ""), queueLimit: 1, date: date).tracks
        .map(\.value.track.id.text).sorted()
    }
    #expect(try kept(on: today).count == 4)
    for date in [today + 5 * 365 * 86_400, 60, today] {
      #expect(try kept(on: date) == ["listed", "recent", "unset"])
    }
  }

  @Test func aQueueComesBackInOrderAfterAnyEdits() throws {
    var random = SeededRandom(seed: 1)
    var playback = Playback(queueLimit: 100)
    let database = try reopened().database
    for _ in 0..<60 {
      let ids = playback.queue.entries.map(\.id).shuffled(using: &random)
      var intents: [Intent] = [
        .enqueue([TrackID("a"), TrackID("b")], next: .random(using: &random))
      ]
      if ids.count > 1 {
        intents += [.move([ids[0]], to: .after(ids[1])), .remove([ids[0]]), .shuffle]
      }
      _ = playback.submit(intents.shuffled(using: &random)[0], ticket: nil, now: .origin)
      var changes = Changes()
      changes.rooms[RoomID("r")] = SavedRoom(
        id: RoomID("r"), keys: RoomKeys(), isFirst: true, expires: nil,
        snapshot: RoomSnapshot(name: "", bookmark: playback.bookmark(now: .origin)))
      try database.write(changes, isDurable: false)
      #expect(
        try reopened().state.rooms.first?.snapshot.bookmark.queue.entries == playback.queue.entries)
    }
  }
}
