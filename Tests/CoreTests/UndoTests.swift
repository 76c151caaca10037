import Testing

@testable import Core

extension PartyRig {
  fileprivate var letters: String { room.queuePlayback.queue.entries.map(\.track.text).joined() }
  fileprivate var here: Segment { room.queuePlayback.destination(now: now) }

  /// Runs steps such as "1 remove bc": a member, an edit, and the letters that it names. Returns the
  /// last outcome.
  @discardableResult fileprivate mutating func run(_ script: String) -> Outcome {
    var outcome = Outcome.applied
    for step in script.split(separator: ", ") {
      let words = step.split(separator: " ").map(String.init) + ["", ""]
      if words[0] == "end" {
        _ = playThrough(1)
      } else {
        outcome = send(intent(words[1], words[2], words[3]), from: Int(words[0]) ?? 0)
      }
    }
    return outcome
  }

  private func intent(_ verb: String, _ named: String, _ anchor: String) -> RoomIntent {
    func ids(_ letters: String) -> [EntryID] {
      room.queuePlayback.queue.entries.filter { letters.contains(Character($0.track.text)) }.map(
        \.id)
    }
    let tracks = named.map { TrackID(String($0)) }
    return switch verb {
    case "add": .playback(.enqueue(tracks, next: false, starts: true))
    case "next": .playback(.enqueue(tracks, next: true))
    case "now": .playback(.playNow(.tracks(tracks)))
    case "pick": .playback(.playNow(.entries(ids(named))))
    case "jump": .playback(.jump(to: ids(named)[0]))
    case "remove": .playback(.remove(ids(named)))
    case "move": .playback(.move(ids(named), to: ids(anchor).first.map { .after($0) } ?? .next))
    case "shuffle": .playback(.shuffle)
    case "clear": .playback(.clear)
    case "pause": .playback(.pause)
    default: .undo
    }
  }
}

@Suite struct UndoTests {
  var rig = PartyRig()

  init() { rig.run("0 add abcde") }

  @Test(arguments: [
    ("1 now xy", "x", "ybcde"), ("1 pick d", "d", "bce"), ("1 pick ce", "c", "ebd"),
    ("1 pause, 1 now x", "x", "bcde"), ("1 pick a", "a", "bcde"), ("1 jump d, 1 pick b", "b", "e"),
    ("1 clear, end, 1 now x", "x", ""), ("1 remove abcde, 1 now xy", "x", "y"),
    ("1 move be c", "a", "cbed"), ("1 remove abd", "c", "e"),
    ("1 clear, 1 undo, 1 move b d", "a", "cdbe"),
    // Adding starts a room that has run out.
    ("1 clear, end, 1 add xy", "x", "y"), ("1 jump e, 1 remove e, 1 add x", "x", ""),
  ])
  func whatWasToComeFollows(script: String, current: String, upcoming: String) {
    var rig = rig
    #expect(rig.run(script) == .applied)
    #expect(rig.current == current && rig.upcoming == upcoming && rig.here.isPlaying)
  }

  @Test mutating func addingStartsNoRoomThatIsPausedNorOneThatDidNotAsk() {
    rig.run("1 pause, 1 add x")
    #expect(!rig.here.isPlaying)
    rig.run("1 pick x, 1 clear, end")
    rig.add("y")
    #expect(!rig.here.isPlaying)
  }

  @Test(arguments: [
    // What others did since stays.
    ("1 clear, 1 clear", "a", "bcde"), ("1 clear, 2 add x", "a", "bcdex"),
    ("1 clear, 2 next x", "a", "xbcde"),
    ("1 remove c, 2 remove b", "a", "cde"), ("1 remove c, 2 move b e", "a", "cdeb"),
    ("1 add xy, 2 add z", "a", "bcdez"), ("1 add xy, 2 move y", "a", "ybcde"),
    ("1 move de, 2 remove d", "a", "bce"), ("1 move de, 2 move e b", "a", "becd"),
    ("1 shuffle, 2 next x, 2 remove c", "a", "xbde"), ("1 shuffle, 2 move e", "a", "ebcd"),
    ("1 move e, 2 shuffle, 2 undo", "a", "bcde"), ("1 now xy, 2 jump y", "y", "bcde"),
    ("1 remove a, 2 jump d", "d", "e"),
    // What the room has played since stays played, and what was to come still is.
    ("1 jump c, 1 move cd e", "c", "de"), ("1 remove b, end, end", "d", "be"),
    ("1 move de, end", "d", "bce"),
    ("1 next xy, end", "x", "bcde"),
    ("1 now xy, end", "a", "bcde"), ("1 now x, end", "b", "cde"), ("1 jump e, 1 remove e", "e", ""),
  ])
  func undoLeavesAloneWhatHasHappenedSince(script: String, current: String, upcoming: String) {
    var rig = rig
    rig.run(script)
    rig.run("1 undo")
    #expect(rig.current == current && rig.upcoming == upcoming && rig.here.isPlaying)
  }

  @Test(arguments: ["1 now xy", "1 pick d", "1 pick a", "1 remove ab"], [true, false])
  func undoGoesBackToWhereTheRoomWas(script: String, isPlaying: Bool) {
    var rig = rig
    if !isPlaying { rig.run("1 pause") }
    rig.send(.playback(.seek(to: seconds(40))))
    rig.run(script)
    rig.wait(3)
    rig.run("1 undo")
    #expect(rig.letters == "abcde" && rig.current == "a" && rig.here.isPlaying == isPlaying)
    #expect(rig.here.position == seconds(40))
  }

  @Test mutating func undoingTheAddThatStartedARoomSilencesItAgain() {
    rig.run("1 clear, end, 1 add x, 1 undo")
    #expect(rig.letters == "a" && !rig.here.isPlaying)
    rig.run("1 add y")
    #expect(rig.current == "y" && rig.here.isPlaying)
  }

  @Test(arguments: 0..<200 as Range<UInt64>)
  func anyEditsUndoToWhatWasThere(seed: UInt64) {
    var rig = rig
    var random = SeededRandom(seed: seed)
    var before: [(entries: [QueueEntry], current: String?)] = []
    for fresh in "vwxyz" {
      let some = String(rig.letters.shuffled(using: &random).prefix(2))
      let steps = [
        "add \(fresh)", "next \(fresh)", "now \(fresh)", "pick \(some)", "remove \(some.prefix(1))",
        "move \(some)", "move \(some.prefix(1)) \(some.suffix(1))", "shuffle", "clear",
      ]
      let state = (rig.room.queuePlayback.queue.entries, rig.current)
      guard rig.here.isPlaying, let step = steps.randomElement(using: &random) else { break }
      let revision = rig.room.queuePlayback.queue.revision
      rig.run("1 \(step)")
      if rig.room.queuePlayback.queue.revision != revision { before.append(state) }
    }
    for state in before.reversed() {
      rig.run("1 undo")
      #expect(rig.room.queuePlayback.queue.entries == state.entries && rig.current == state.current)
    }
    #expect(rig.run("1 undo").refusalCode == .nothingToUndo)
  }

  @Test mutating func anEditThatOthersHaveOvertakenIsSuperseded() {
    #expect(rig.run("1 add x, 2 remove x, 1 undo") == .superseded)
    #expect(rig.run("1 move e, 2 shuffle, 1 undo") == .superseded)
    #expect(rig.run("3 undo").refusalCode == .nothingToUndo)
    #expect(rig.run("4 undo").refusalCode == .forbidden)
  }

  @Test mutating func undoingAnAcceptedRequestMakesItARequestAgain() {
    rig.set { $0.requests = true }
    for guest in [4, 5] { rig.request("x", from: guest) }
    let requests = rig.room.queueScheduler.board.requests
    rig.send(.party(.accept(RequestID(1), next: true)), from: 1)
    #expect(rig.upcoming == "xbcde")
    rig.run("1 undo")
    #expect(rig.upcoming == "bcde" && rig.room.queueScheduler.board.requests == requests)
  }

  @Test mutating func aFullQueueRefusesTheUndoAndKeepsIt() {
    #expect(rig.run("1 clear, 2 add stuvwxyz, 1 undo").refusalCode == .queueFull)
    rig.run("2 undo, 1 undo")
    #expect(rig.letters == "abcde")
  }

  @Test mutating func deletedTracksAndThoseOfABannedMemberStayAway() {
    rig.run("2 add x, 1 clear")
    #expect(rig.room.refers(toAnyOf: [TrackID("c")]))
    _ = rig.room.submitAsServer(.removeTracks([TrackID("c")]), by: nil, now: rig.now)
    rig.send(.moderation(Moderation(.ban, MemberID(2))))
    rig.run("1 undo")
    #expect(rig.letters == "abde")
  }

  @Test mutating func whileDJsTakeTurnsNoneTakesAnothersTurn() {
    rig.run("1 shuffle")
    rig.set { $0.mode = .line }
    #expect(rig.run("1 undo").refusalCode == .forbidden)
    #expect(rig.run("1 now x").refusalCode == .forbidden)
    #expect(rig.run("1 add x, 1 remove bx").refusalCode == .forbidden)
  }

  @Test mutating func onlyTheLatestTwentyEditsAreKept() {
    for _ in 0..<25 { rig.run("1 move e") }
    let outcomes = (0..<21).map { _ in rig.run("1 undo").refusalCode }
    #expect(outcomes == Array(repeating: nil, count: 20) + [.nothingToUndo])
  }
}
