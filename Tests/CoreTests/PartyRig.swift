import Core

/// A room with DJs 1 to 3 and listeners 4 to 6, and a quick decoder. Tracks are letters.
struct PartyRig {
  var room = Room(
    RoomSnapshot(name: "Test", bookmark: Bookmark(queue: Queue(limit: 10))), limits: Limits())
  var now = ServerInstant.origin + .seconds(1)
  var library = Array("zyxwvutsrqponm")
  /// What senders have been told of their requests.
  var fates: [String] = []

  init(_ configure: (inout OptionsChange) -> Void = { _ in }) {
    for number in 1...6 { join(number) }
    set(configure)
  }

  var current: String? { room.visiblePlayback.destination(now: now).entry?.track.text }
  var upcoming: String {
    room.visiblePlayback.queue.entries(after: room.visiblePlayback.destination(now: now).entry).map(
      \.track.text
    )
    .joined()
  }

  static func caller(_ number: Int) -> Caller {
    number == 0 ? Caller(key: .host) : Caller(MemberID(number), role: number <= 3 ? .dj : .listener)
  }

  mutating func join(_ number: Int) {
    room.roster.join(
      Member(id: MemberID(number), profile: Profile(name: "A"), role: Self.caller(number).role))
  }

  mutating func set(_ configure: (inout OptionsChange) -> Void) {
    var change = OptionsChange()
    configure(&change)
    send(.options(change))
  }

  /// Sends an intent from member `number`, or with 0 from the host's key.
  @discardableResult mutating func send(
    _ intent: RoomIntent, from number: Int = 0, id: IntentID? = nil
  ) -> Outcome {
    var picks = library
    let outcome = room.submit(intent, id: id, from: Self.caller(number), now: now) {
      Self.take(&picks)
    }
    library = picks
    settle()
    return outcome
  }

  @discardableResult mutating func add(_ letters: String, from number: Int = 0) -> Outcome {
    send(.playback(.enqueue(letters.map { TrackID(String($0)) }, next: false)), from: number)
  }

  @discardableResult mutating func request(_ letter: String, from number: Int) -> Outcome {
    send(.party(.request(TrackID(letter))), from: number)
  }

  /// Lets that many tracks end by themselves, and returns those that followed.
  mutating func playThrough(_ count: Int) -> String {
    (0..<count).compactMap { _ in
      wait(1)
      var picks = library
      let end = PlaybackEvent.trackEnded(
        epoch: room.visiblePlayback.timeline.splice.epoch, at: now + .milliseconds(500),
        failure: nil)
      room.handle(end, now: now) { Self.take(&picks) }
      library = picks
      wait(1)
      return room.visiblePlayback.destination(now: now).isPlaying ? current : "."
    }.joined()
  }

  mutating func wait(_ seconds: Int) {
    for _ in 0..<seconds {
      now = now + .seconds(1)
      var picks = library
      room.handle(.deadlinePassed, now: now)
      settle()
      room.tick(now: now) { Self.take(&picks) }
      library = picks
      settle()
    }
  }

  /// Answers as a quick decoder would, until the room has no more effects.
  mutating func settle() {
    while case let effects = room.takeEffects(now: now), !effects.isEmpty {
      for case .announceRequest(let request, let fate) in effects {
        fates.append("\(request.track.text) \(fate)")
      }
      for case .audio(let command) in effects {
        if case .prepare(let track) = command {
          room.handle(.trackBecameReady(track, duration: seconds(100)), now: now)
        }
        if case .seek = command { room.handle(.seekFinished, now: now) }
      }
    }
  }

  private static func take(_ picks: inout [Character]) -> TrackID? {
    picks.isEmpty ? nil : TrackID(String(picks.removeFirst()))
  }
}
