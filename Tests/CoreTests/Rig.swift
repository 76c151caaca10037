import Core

func seconds(_ value: Double) -> MediaTime { MediaTime(seconds: value) ?? .indefinite }

/// A `Playback` with a clock and a log of effects. Tracks are named by letters and last 100 s.
struct Rig {
  var playback = Playback(queueLimit: 10)
  var now = ServerInstant.origin + .seconds(1)
  var effects: [RoomEffect] = []
  var broken: Set<TrackID> = []
  private var handled = 0

  init(_ tracks: String = "abc", playing: Bool = true) {
    send(.enqueue(tracks.map { TrackID(String($0)) }, next: false))
    if playing { send(.play) }
    settle()
    wait(1000)
    effects = []
    handled = 0
  }

  var here: Segment { playback.destination(now: now) }
  var track: String? { here.entry?.track.text }
  var letters: String { playback.queue.entries.map(\.track.text).joined() }
  /// The timeline from now on: each segment's track, or "rest" for a pause.
  var plan: [String] {
    playback.timeline.segments(from: here.start).map {
      $0.isPlaying ? $0.entry?.track.text ?? "" : "rest"
    }
  }
  var commands: [AudioCommand] {
    effects.compactMap { if case .audio(let command) = $0 { command } else { nil } }
  }
  var seeks: [MediaTime] {
    commands.compactMap { if case .seek(_, let position) = $0 { position } else { nil } }
  }
  var answers: [Int: Outcome] {
    effects.reduce(into: [:]) { answers, effect in
      if case .answer(let ticket, let outcome) = effect, case .number(let id) = ticket.id {
        answers[id] = outcome
      }
    }
  }

  @discardableResult mutating func send(_ intent: Intent, id: Int? = nil) -> Outcome {
    let ticket = id.map { Ticket(sender: .key(.dj), id: .number($0)) }
    let result = playback.submit(intent, ticket: ticket, now: now)
    effects += result.effects
    return result.outcome
  }

  mutating func tell(_ event: PlaybackEvent) {
    effects += playback.handle(event, now: now)
  }

  mutating func wait(_ milliseconds: Int) {
    now = now + .milliseconds(milliseconds)
    if let deadline = playback.deadline, deadline <= now { tell(.deadlinePassed) }
  }

  /// Answers as a quick decoder would, until nothing is left to do.
  mutating func settle() {
    while handled < effects.count || playback.deadline != nil {
      guard handled < effects.count else {
        wait(10)
        continue
      }
      handled += 1
      switch effects[handled - 1] {
      case .audio(.prepare(let track)) where broken.contains(track):
        tell(.preparationFailed(track, reason: "broken"))
      case .audio(.prepare(let track)): tell(.trackBecameReady(track, duration: seconds(100)))
      case .audio(.seek(let entry, _)):
        tell(broken.contains(entry.track) ? .seekFailed(reason: "broken") : .seekFinished)
      default: break
      }
    }
  }

  /// Reports that rendering has reached the last planned track's end, which is this long from now.
  mutating func endTrack(in milliseconds: Int, failure: String? = nil, overlap: TimeSpan = .zero) {
    let epoch = playback.timeline.splice.epoch
    tell(
      .trackEnded(
        epoch: epoch, at: now + .milliseconds(milliseconds), failure: failure, overlap: overlap))
  }
}

extension Outcome {
  var refusalCode: Refusal.Code? {
    if case .refused(let refusal) = self { refusal.code } else { nil }
  }
}
