import Core
import Testing

@Suite struct ChasePropertyTests {
  static let seeds: [UInt64] = Array(1...100)

  @Test(arguments: seeds) func theLastIntentWins(seed: UInt64) {
    var simulation = ChaseSimulation(seed: seed)
    simulation.send(.setRepeat(.all))
    var index = 0
    var isPlaying = false
    for _ in 0..<10 {
      var position: MediaTime?
      for _ in 0..<simulation.number(1...20) {
        switch simulation.number(0...5) {
        case 0, 1:
          let wanted = seconds(Double(simulation.number(0...120)))
          simulation.send(.seek(to: wanted))
          position = min(wanted, ChaseSimulation.trackLength)
        case 2, 3:
          let direction: Queue.Direction = simulation.number(0...1) == 0 ? .forward : .backward
          simulation.send(.skip(direction, from: nil))
          index = (index + 5 + direction.rawValue) % 5
          position = .zero
        default:
          isPlaying.toggle()
          // Once a move has been heard, a pause holds wherever the room has got to.
          if !simulation.playback.isSeeking { position = nil }
          simulation.send(isPlaying ? .play : .pause)
          if !isPlaying { #expect(!simulation.playback.timeline.last.isPlaying) }
        }
        simulation.run(milliseconds: simulation.number(0...150))
      }
      simulation.run(milliseconds: 3000)
      let reached = simulation.playback.timeline.last
      #expect(reached.entry == simulation.playback.queue.entries[index])
      #expect(reached.isPlaying == isPlaying)
      if let position { #expect(reached.position == position) }
      #expect(simulation.unanswered.isEmpty)
    }
  }

  @Test(arguments: seeds.prefix(20))
  func aThousandSeeksDuringASlowOneCostOneMore(seed: UInt64) {
    var simulation = ChaseSimulation(seed: seed)
    simulation.send(.play)
    simulation.run(milliseconds: 3000)
    simulation.seekMilliseconds = 1001...3000
    simulation.send(.seek(to: seconds(99)))
    let before = simulation.seekCount
    var last = MediaTime.zero
    for _ in 0..<1000 {
      last = seconds(Double(simulation.number(0...9000)) / 100)
      simulation.send(.seek(to: last))
      simulation.run(milliseconds: simulation.number(0...1))
    }
    simulation.run(milliseconds: 10_000)
    #expect(simulation.seekCount == before + 1)
    #expect(simulation.playback.timeline.last.position == last)
  }

  @Test(arguments: seeds.prefix(20)) func anEndlessStormStillCommits(seed: UInt64) {
    var simulation = ChaseSimulation(seed: seed)
    simulation.send(.play)
    simulation.run(milliseconds: 3000)
    simulation.seekMilliseconds = 11...80
    let start = simulation.now
    for step in 0..<1000 {
      simulation.send(.seek(to: seconds(Double(step) / 20)))
      simulation.run(milliseconds: simulation.number(1...10))
    }
    let marks = [start] + simulation.commits.filter { $0 > start } + [simulation.now]
    #expect(zip(marks, marks.dropFirst()).allSatisfy { $1 - $0 <= .milliseconds(250 + 80) })
  }

  @Test(arguments: seeds) func editsFailuresAndJoinsLeaveTheRoomConsistent(seed: UInt64) {
    var simulation = ChaseSimulation(seed: seed)
    simulation.failureChance = 0.1
    for _ in 0..<10 {
      for _ in 0..<20 {
        let entry = simulation.playback.queue.entries.randomElement(using: &simulation.random)?.id
        let intents: [Intent] = [
          .play, .play, .pause, .seekBy(seconds(5)), .skip(.forward, from: nil),
          .jump(to: entry ?? EntryID(0)), .remove([entry ?? EntryID(0)]),
          .enqueue([TrackID("track \(simulation.number(0...9))")], next: true),
          .setRepeat(RepeatMode.allCases[simulation.number(0...2)]), .shuffle,
          .move([entry ?? EntryID(0)], to: .after(EntryID(UInt32(simulation.number(1...30))))),
        ]
        simulation.send(intents[simulation.number(0...intents.count - 1)])
        simulation.run(milliseconds: simulation.number(0...600))
        let timeline = simulation.playback.timeline
        let end =
          max(timeline.last.start, simulation.now) + .milliseconds(simulation.number(1...1500))
        let overlap = TimeSpan.milliseconds(700 * simulation.number(0...2))
        simulation.tell(
          .trackEnded(epoch: timeline.splice.epoch, at: end, failure: nil, overlap: overlap))
      }
      simulation.run(milliseconds: 30_000)
      let playback = simulation.playback
      let now = simulation.now
      #expect(!playback.isSeeking && playback.deadline == nil && simulation.unanswered.isEmpty)
      let entry = playback.destination(now: now).entry
      #expect(entry.map(playback.queue.entries.contains) ?? playback.queue.entries.isEmpty)
    }
  }
}
