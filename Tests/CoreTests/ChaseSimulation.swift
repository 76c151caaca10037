import Core
import Testing

/// Runs `Playback` against a decoder with random delays. On every effect it checks the rules that
/// the audio path relies on, such as one seek at a time.
struct ChaseSimulation {
  static let trackLength = seconds(100)

  var playback = Playback(queueLimit: 50)
  var random: SeededRandom
  var seekMilliseconds = 0...400
  var prepareMilliseconds = 0...900
  var failureChance = 0.0
  private(set) var now = ServerInstant.origin
  private(set) var seekCount = 0
  private(set) var commits: [ServerInstant] = []
  private(set) var unanswered: Set<Ticket> = []
  private var scheduled: [(due: ServerInstant, event: PlaybackEvent)] = []
  private var isSeeking = false
  private var lastSeek: (track: TrackID, position: MediaTime)?
  private var readyTracks: Set<TrackID> = []
  private var ticketCount = 0

  init(seed: UInt64) {
    random = SeededRandom(seed: seed)
    send(.enqueue((0..<5).map { TrackID("track \($0)") }, next: false))
  }

  @discardableResult mutating func send(_ intent: Intent) -> Outcome {
    ticketCount += 1
    let ticket = Ticket(sender: .key(.dj), id: .number(ticketCount))
    let result = playback.submit(intent, ticket: ticket, now: now)
    if result.outcome == .accepted { unanswered.insert(ticket) }
    perform(result.effects)
    return result.outcome
  }

  mutating func tell(_ event: PlaybackEvent) {
    switch event {
    case .seekFinished, .seekFailed: isSeeking = false
    case .trackBecameReady(let track, _): readyTracks.insert(track)
    default: break
    }
    perform(playback.handle(event, now: now))
  }

  mutating func run(milliseconds: Int) {
    let end = now + .milliseconds(milliseconds)
    while let due = (scheduled.map(\.due) + [playback.deadline].compactMap(\.self)).min(),
      due <= end
    {
      now = max(now, due)
      let index = scheduled.firstIndex { $0.due == due }
      tell(index.map { scheduled.remove(at: $0).event } ?? .deadlinePassed)
    }
    now = end
  }

  mutating func number(_ range: ClosedRange<Int>) -> Int { Int.random(in: range, using: &random) }

  private mutating func perform(_ effects: [RoomEffect]) {
    for effect in effects {
      let fails = Double.random(in: 0..<1, using: &random) < failureChance
      switch effect {
      case .audio(.prepare(let track)):
        schedule(
          fails
            ? .preparationFailed(track, reason: "broken")
            : .trackBecameReady(track, duration: Self.trackLength), after: prepareMilliseconds)
      case .audio(.seek(let entry, let position)):
        let track = entry.track
        #expect(!isSeeking, "two seeks at once")
        #expect(readyTracks.contains(track), "a seek in a track that is not ready")
        #expect((.zero...Self.trackLength).contains(position))
        isSeeking = true
        lastSeek = (track, position)
        seekCount += 1
        schedule(fails ? .seekFailed(reason: "broken") : .seekFinished, after: seekMilliseconds)
      case .audio(.start):
        #expect(!isSeeking)
        #expect(playback.timeline.last.entry?.track == lastSeek?.track)
        #expect(playback.timeline.last.position == lastSeek?.position)
        commits.append(now)
      case .answer(let ticket, _):
        #expect(unanswered.remove(ticket) != nil, "a second answer")
      default:
        break
      }
    }
  }

  private mutating func schedule(_ event: PlaybackEvent, after range: ClosedRange<Int>) {
    let due = now + .milliseconds(number(range))
    scheduled.append((due, event))
  }
}
