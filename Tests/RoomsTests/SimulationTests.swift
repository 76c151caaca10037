import Core
import Rooms
import Runtime
import Stream
import Testing
import Wire

/// Runs a room against random intents, joins, stalls, freezes and failing sources. In every 20 ms,
/// each listener must be playing the very sample that the room's timeline names.
@MainActor
final class Simulation {
  private struct Listener {
    let client: TestClient
    /// A listener needs a moment after joining or waking before it has audio for the present.
    var judgedFrom: Double
  }

  private let server: TestServer
  private var random: SeededRandom
  private var listeners: [Listener] = []
  private var intentsSent = 0
  private let dj: TestClient
  private(set) var faults: [String] = []
  private(set) var packetsHeard = 0
  private(set) var tracksHeard: Set<String> = []

  init(seed: UInt64) throws {
    server = try TestServer(seed: seed)
    random = SeededRandom(seed: seed)
    dj = server.join(.dj)
    for letter in server.library.audio.keys.sorted() {
      server.library.audio[letter]?.seconds = .random(in: 0.5...9, using: &random)
    }
    server.send("enqueue", ["tracks": ["d", "e", "f"]])
    server.send("setRepeat", ["mode": "all"])
    server.send("play")
    for _ in 0..<2 { join() }
  }

  var unansweredIntents: Int { intentsSent - dj.all("result").count }

  func run(seconds: Int) {
    for _ in 0..<50 * seconds {
      if chance(perSecond: 1.2) { sendIntent() }
      if chance(perSecond: 0.5) { disturbListeners() }
      if chance(perSecond: 0.3) { disturbSource() }
      if chance(perSecond: 0.05) { freeze() }
      step()
    }
  }

  /// Ends all faults of the sources, and lets the room catch up.
  func recover() {
    server.library.missing = []
    for audio in server.library.audio.values {
      audio.availableSeconds = { .infinity }
      audio.failure = { nil }
    }
    for _ in 0..<100 { step() }
  }

  /// The stream holds only its newest epoch, so a newcomer also waits for a splice that lies ahead.
  private var endOfGrace: Double {
    max(server.now + 0.3, server.room.stream.timeline.splice.start.seconds)
  }

  private func step() {
    let scheduler = server.scheduler
    let next = StreamGrid.boundary(atOrAfter: scheduler.now + TimeSpan(nanoseconds: 1))
    scheduler.advance(by: next - scheduler.now)
    let segment = server.room.model.activePlayback.timeline.segment(at: next)
    let track = segment.isPlaying ? segment.entry?.track.text : nil
    let position = segment.position(at: next).seconds ?? 0
    for listener in listeners where !listener.client.isStalled && server.now >= listener.judgedFrom
    {
      let heard = listener.client.hearing
      let isRight =
        heard?.track == track && abs((heard?.seconds ?? position) - position) < 1.5 / 48_000
      if !isRight {
        faults.append(
          "at \(server.now): \(track ?? "silence") \(position) is due, but heard \(heard as Any)")
      }
      guard let heard else { continue }
      packetsHeard += 1
      tracksHeard.insert(heard.track)
    }
  }

  private func chance(perSecond: Double) -> Bool {
    Double.random(in: 0..<50, using: &random) < perSecond
  }

  private func pick<Element>(_ elements: [Element]) -> Element? {
    elements.randomElement(using: &random)
  }

  private func sendIntent() {
    let entries = server.room.queue.entries.map { JSON($0.id.number) }
    let entry = pick(entries) ?? 1
    let track = JSON(pick(server.library.audio.keys.sorted()))
    let intents: [(String, JSON)] = [
      ("play", [:]), ("play", [:]), ("play", [:]), ("pause", [:]), ("next", [:]), ("previous", [:]),
      ("seek", ["position": JSON(Double.random(in: 0...9, using: &random))]),
      ("seek", ["by": JSON(Double.random(in: -2...2, using: &random))]),
      ("jump", ["entry": entry]), ("remove", ["entry": entry]), ("shuffle", [:]),
      ("move", ["entry": entry, "next": true]), ("enqueue", ["tracks": [track], "next": true]),
      ("playNow", ["tracks": [track]]), ("playNow", ["entries": [entry]]), ("undo", [:]),
      ("undo", [:]),
      ("setRepeat", ["mode": pick(["all", "all", "one", "off"]) ?? "all"]),
    ]
    guard let (type, fields) = pick(intents) else { return }
    intentsSent += 1
    dj.send(type, fields.merged(with: ["id": JSON(intentsSent)]))
    // Intents often come in bursts.
    if Int.random(in: 0..<3, using: &random) == 0 { sendIntent() }
  }

  private func join() {
    listeners.append(Listener(client: server.listen(), judgedFrom: endOfGrace))
  }

  /// The first listener is never disturbed.
  private func disturbListeners() {
    guard listeners.count > 2, let index = pick(Array(listeners.indices.dropFirst())) else {
      return join()
    }
    if Int.random(in: 0..<4, using: &random) == 0 {
      listeners.remove(at: index).client.disconnect()
    } else {
      listeners[index].client.isStalled.toggle()
      listeners[index].judgedFrom = endOfGrace
    }
  }

  private func disturbSource() {
    guard let letter = pick(server.library.audio.keys.sorted()),
      let audio = server.library.audio[letter]
    else { return }
    let place = Double.random(in: 0...audio.seconds, using: &random)
    let until = server.now + .random(in: 1...5, using: &random)
    let scheduler = server.scheduler
    switch Int.random(in: 0..<3, using: &random) {
    case 0: audio.availableSeconds = { scheduler.now.seconds < until ? place : .infinity }
    case 1: audio.failure = { scheduler.now.seconds < until ? (place, "it is damaged") : nil }
    default: server.library.missing = [letter]
    }
  }

  /// A splice that was about to be rendered is then late, so nobody is judged for a moment.
  private func freeze() {
    server.scheduler.freeze(for: .milliseconds(.random(in: 20...400, using: &random)))
    for index in listeners.indices { listeners[index].judgedFrom = endOfGrace }
  }
}

@MainActor @Suite struct SimulationTests {
  @Test(arguments: UInt64(1)...8) func everyListenerHearsTheSameUnbrokenTimeline(seed: UInt64)
    throws
  {
    let simulation = try Simulation(seed: seed)
    simulation.run(seconds: 45)
    simulation.recover()
    #expect(simulation.faults.prefix(3) == [])
    #expect(simulation.unansweredIntents == 0)
    #expect(simulation.packetsHeard > 1000 && simulation.tracksHeard.count >= 3)
  }
}
