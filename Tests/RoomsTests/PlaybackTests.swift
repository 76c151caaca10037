import Core
import Rooms
import Runtime
import Store
import Testing
import Wire

@MainActor @Suite struct PlaybackTests {
  let server: TestServer

  init() throws { server = try TestServer() }

  @Test func aSeekIsAnnouncedBeforeItsAudioAndHeardToTheSample() {
    server.send("play")
    let dj = server.listen(.dj)
    server.wait(2)
    _ = dj.transcript()
    dj.send("seek", ["position": 12.5, "id": 1])
    #expect(dj.transcript() == ["state a 13 playing", "result applied", "audio"])
    let first = dj.audio.last { $0.restarts }
    #expect(first?.position == 12.5 && first?.marks[0]?.frame == 600_000)
    #expect(dj.hearing?.place == "a 2")
    server.wait(0.14)
    #expect(dj.hearing?.place == "a 12")
  }

  @Test func aListenerControlsNothing() {
    #expect(server.join().ask("play") == "forbidden")
    #expect(server.state.at("playing") == false)
  }

  @Test func aStormOfSeeksIsCoalescedAndEveryIdAnswered() {
    server.send("play")
    let dj = server.listen(.dj)
    let before = dj.state.at("splice.epoch").rounded
    for index in 0..<90 {
      dj.send("seek", ["position": JSON(Double(index) / 10), "id": JSON(index)])
      server.wait(0.003)
    }
    server.wait(0.5)
    let results = dj.all("result")
    #expect(results.map { $0.at("id").rounded }.sorted() == Array(0..<90))
    #expect(results.last?.at("id") == 89 && results.last?.at("outcome") == "applied")
    #expect(Set(results.map(TestClient.outcome)) == ["applied", "superseded"])
    #expect(dj.state.at("splice.epoch").rounded - before <= 6)
    #expect(dj.audio.last { $0.restarts }?.position == 8.9)
  }

  @Test(arguments: [0, 0.77]) func simultaneousSeeksHaveOneWinnerAndNobodySeesARevert(lead: Double)
  {
    let djs = [server.join(.dj, latency: 0.8), server.join(.dj), server.join(.dj)]
    server.send("play")
    djs[0].send("seek", ["position": 16, "id": 1])
    server.wait(lead)
    djs[1].send("seek", ["position": 24, "id": 1])
    server.wait(0.02)
    djs[2].send("seek", ["position": 8, "id": 1])
    server.wait(2)
    for dj in djs {
      var stops: [Int] = []
      for stop in dj.all("state").map({ $0.at("position").rounded / 8 * 8 })
      where stop != stops.last {
        stops.append(stop)
      }
      #expect(stops.count == Set(stops).count && stops.last == 16)
      #expect(dj.state.at("splice") == server.state.at("splice"))
      #expect(dj.state.at("action.by.id") == djs[0].id && dj.all("result").count == 1)
    }
  }

  @Test(arguments: [0, 0.8]) func twoSimultaneousSkipsAdvanceOneTrack(latency: Double) {
    let djs = [server.join(.dj, latency: latency), server.join(.dj)]
    for dj in djs { dj.send("next", ["from": 1, "id": 1]) }
    server.wait(2)
    #expect(
      djs.map { TestClient.outcome(of: $0.last("result")) }.sorted() == ["applied", "superseded"])
    #expect(server.state.at("entry") == 2)
  }

  @Test func theMusicGoesOnWithoutABreakWhenTheHostLeaves() {
    let host = server.join(.host)
    let guest = server.listen()
    host.ask("seek", ["position": 28])
    host.ask("play")
    host.disconnect()
    server.wait(3.5)
    #expect(guest.hearing?.place == "b 1")
    #expect(guest.audio.count { $0.restarts } == 1)
  }

  @Test func aTrackThatFailsIsSkippedWithANotice() {
    server.library.missing = ["b"]
    let client = server.listen()
    server.send("seek", ["position": 29.5])
    server.send("play")
    server.wait(1)
    #expect(client.last("notice").at("message") == #"Skipped "Title B": it has gone."#)
    #expect(client.hearing?.place == "c 0")
    #expect(server.log.lines.last == #"track_skipped: Skipped "b.mp3": it has gone."#)
  }

  @Test func aCrossfadeStartsTheNextTrackEarlyUnlessTheEndIsUnknown() {
    for id in ["a", "b"] { server.library.analyse(TrackID(id)) }
    server.send("setOptions", ["crossfade": 4])
    func secondsUntilJoin(from entry: Int) -> Double {
      server.send("jump", ["entry": JSON(entry)])
      server.send("seek", ["position": 24])
      server.send("play")
      server.wait(1)
      let starts = server.state.at("timeline.start").list.compactMap(\.number)
      return ((starts[1] - starts[0]) * 1000).rounded() / 1000
    }
    #expect(secondsUntilJoin(from: 1) == 2)
    #expect(secondsUntilJoin(from: 2) == 6)
  }

  @Test func aSpliceWaitsForTheSlowestListener() {
    server.send("play")
    let slow = server.listen(.dj)
    func notice() -> Double {
      slow.ask("seek", ["position": 5])
      defer { server.wait(1) }
      return (slow.state.at("splice.start").number ?? 0) - server.now
    }
    #expect((0.1...0.125).contains(notice()))
    slow.send("report", ["roundTrip": 0.1, "outputLatency": 0.1])
    #expect((0.16...0.185).contains(notice()))
  }

  @Test func aRoomThatPlaysToNobodyNotesItsPlaceEverySecondAndIsSavedRarely() {
    server.send("play")
    server.wait(35)
    let noted = server.disk.saved.positions?.first
    #expect(noted?.entry.track.text == "b" && (4...5.1).contains(noted?.position.seconds ?? 0))
    var saved: Bookmark? { server.disk.saved.rooms[server.room.id]??.snapshot.bookmark }
    #expect(saved?.isPlaying == true && saved?.entry == EntryID(1))
    _ = server.join()
    server.wait(30)
    #expect(saved?.entry == EntryID(3))
  }

  @Test func aRoomWaitsAtAJoinForADriveAndSavesThatPlace() {
    server.library.audio["b"]?.availableSeconds = { 0 }
    let client = server.listen()
    server.send("seek", ["position": 28])
    server.send("play")
    server.wait(200)
    #expect(client.state.at("waitingFor") == "drive" && client.state.at("entry") == 2)
    #expect(server.disk.saved.positions?.first?.position.seconds ?? 1 < 0.001)
    server.library.audio["b"]?.availableSeconds = { .infinity }
    server.wait(0.5)
    #expect(client.hearing?.place == "b 0" && client.state.at("waitingFor") == .null)
  }

  @Test func autoplaysOwnChoiceIsGivenUpAfterTwoMinutesIfThereIsOtherMusic() {
    server.library.analyse(TrackID("h"))
    server.library.analyse(TrackID("d"), isMissing: true)
    server.library.audio["d"]?.availableSeconds = { 0 }
    server.send("setOptions", ["autoplay": true])
    server.room.submitAsServer(.enqueue([TrackID("d"), TrackID("d")], next: false), by: .library)
    server.send("jump", ["entry": 4])
    server.send("play")
    server.wait(115)
    #expect(server.state.at("track.id") == "d" && server.state.at("waitingFor") == "drive")
    server.wait(10)
    #expect(server.state.at("track.id") == "h" && server.state.at("waiting") == false)
  }
}
