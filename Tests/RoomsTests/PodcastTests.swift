import Core
import Fetch
import Library
import Rooms
import Runtime
import Testing
import Wire

@testable import Podcasts

@MainActor @Suite struct PodcastTests {
  static let address = "http://host.test/feed"
  let server: TestServer

  init() throws {
    server = try TestServer { $0.cacheMegabytes = 2 }
    for entry in 1...3 { server.send("remove", ["entry": JSON(entry)]) }
    publish(["old.mp3", nil, "middle.mp3", "new.mp3"])
    try server.podcasts.subscribe(to: Self.address) { _ in }
    server.wait(0)
  }

  /// Oldest first. Nil is an episode with no audio.
  private func publish(_ files: [String?]) {
    let items = files.enumerated().map { index, file in
      let enclosure = file.map { #"<enclosure url="http://host.test/\#($0)" type="audio/mpeg"/>"# }
      return "<item><guid>\(index)</guid><title>Part \(index)</title>"
        + "<pubDate>2021-01-0\(index + 1)</pubDate>\(enclosure ?? "")</item>"
    }
    server.web.documents[Self.address] = .success(
      "<rss><channel><title>Show</title>\(items.joined())</channel></rss>")
  }

  private var podcast: Podcast? { server.podcasts.catalog.podcasts.values.first }
  private var episodes: [TrackID] {
    server.podcasts.catalog.order(of: podcast?.id ?? "").reversed()
  }
  private var downloaded: [Substring] { server.web.downloads.map { $0.address.dropFirst(17) } }

  @discardableResult private func play(_ index: Int, _ fields: JSON = [:]) -> String {
    let outcome = server.send(
      "playEpisode", fields.merged(with: ["episode": JSON(episodes[index].text)]))
    server.wait(0.3)
    return outcome
  }

  private func marks(in room: RoomController) -> [String] {
    episodes.map { room.model.queueScheduler.episodes.marks[$0] }.map { mark in
      mark?.isPlayed == true ? "played" : "\(Int(mark?.position.seconds ?? 0))"
    }
  }

  @Test func itPlaysWhatHasComeAndASeekBeyondThatWaits() {
    server.web.onDownload = { $0.deliver(seconds: 20) }
    let client = server.listen()
    play(0)
    #expect(client.hearing?.place == "p 0" && client.state.at("track.analysed") == false)
    server.send("seek", ["position": 50])
    server.wait(2)
    #expect(client.hearing == nil && client.state.at("waiting") == true)
    #expect(client.state.at("download") == ["bytes": 300_000, "total": 900_000])
    server.web.downloads[0].deliver(seconds: 60)
    server.wait(0.5)
    #expect(client.hearing?.place == "p 50" && downloaded == ["old.mp3"])
    #expect(client.state.at("duration") == 60 && client.state.at("download") == .null)
  }

  @Test func aDownloadThatFallsBehindSaysSoAndLosesNoSample() {
    server.web.onDownload = { $0.deliver(seconds: 3) }
    let client = server.listen()
    play(0)
    server.wait(1.5)
    #expect(client.state.at("stream.behind") == true && client.hearing != nil)
    server.wait(3)
    #expect(client.state.at("waiting") == true && client.hearing == nil)
    server.web.downloads[0].deliver(seconds: 30)
    server.wait(3)
    #expect(client.state.at("stream.behind") == false)
    let frames = client.scheduled.sorted { $0.key < $1.key }.compactMap(\.value?.frame)
    #expect(frames.count > 400 && frames == frames.indices.map { 960 * $0 })
  }

  @Test func anEpisodeThatCannotBeHadIsSkippedAndKeepsItsResumePoint() {
    server.web.onDownload = { $0.fail() }
    let client = server.listen()
    play(0, ["position": 20])
    #expect(
      client.last("notice").at("message") == #"Skipped "Part 0": it cannot be fetched: status 404."#
    )
    #expect(client.state.at("playing") == false && marks(in: server.room)[0] == "20")
    server.web.onDownload = { $0.deliver(seconds: 60) }
    server.wait(5)
    server.send("play")
    server.wait(0.5)
    #expect(client.hearing?.place == "p 20")
  }

  @Test func aBrokenDownloadIsTakenUpAgainEverLessOftenForAboutAnHour() {
    server.web.onDownload = { $0.deliver(seconds: 20) }
    play(0)
    server.send("pause")
    server.web.onDownload = { $0.fail() }
    server.web.downloads[0].fail()
    let counts = [6.0, 60, 600, 2400, 3600].map { seconds in
      server.wait(seconds)
      return server.web.downloads.count - 1
    }
    #expect(counts == [1, 3, 7, 12, 12])
    #expect(server.web.downloads.dropFirst().allSatisfy { $0.resumedFrom == 300_000 })
  }

  @Test func aHostThatKeepsChangingItsFileIsGivenUpOn() {
    server.web.onDownload = { $0.change() }
    let client = server.join()
    play(0)
    #expect(server.web.downloads.count == 6)
    #expect(client.last("notice").at("message").text?.hasSuffix("keeps changing the file.") == true)
  }

  @Test func aDownloadStopsWhenNoRoomWantsIt() {
    server.web.onDownload = { $0.deliver(seconds: 20) }
    play(0)
    play(2)
    server.wait(1)
    #expect(server.web.downloads.map(\.isCancelled) == [true, false])
  }

  @Test func aRoomKeepsItsOwnResumePointsAndPlayedMarks() throws {
    #expect(server.send("newerEpisode") == "not_an_episode")
    #expect(play(1) == "no_audio")
    play(0, ["position": 20])
    server.wait(1)
    #expect(server.send("olderEpisode") == "no_older_episode")
    server.send("newerEpisode")
    server.send("newerEpisode")
    #expect(server.send("newerEpisode") == "no_newer_episode")
    server.send("seek", ["position": 59])
    server.wait(2)
    server.send("markPlayed", ["episode": JSON(episodes[1].text)])
    #expect(marks(in: server.room) == ["21", "played", "0", "played"])
    let other = try server.manager.createRoom(named: "Other", options: RoomOptions())
    #expect(marks(in: other) == ["0", "0", "0", "0"])
    play(0)
    #expect(server.state.at("position").rounded == 21)
    server.podcasts.unsubscribe(from: try #require(podcast))
    #expect(server.state.at("queueLength") == 0 && server.cache.files.isEmpty)
  }

  @Test(arguments: [true, false])
  func aHalfHeardEpisodeStartsWhereItWasLeftWhenTheQueueReachesIt(isDownloaded: Bool) {
    play(0, ["position": 20])
    server.send("pause")
    server.send("enqueue", ["tracks": ["a", JSON(episodes[0].text)]])
    server.send("next")
    server.wait(1)
    if !isDownloaded {
      server.cache.discard(episodes[0])
      server.web.onDownload = { $0.deliver(seconds: 10) }
    }
    let client = server.listen()
    server.send("seek", ["position": 28])
    server.send("play")
    server.wait(4)
    server.web.downloads.last?.deliver(seconds: 60)
    server.wait(1)
    let heard = client.scheduled.values.compactMap(\.self).filter { $0.track == "p" }
    #expect((20...20.5).contains(heard.map(\.seconds).min() ?? 0))
  }

  @Test func aDateThatIsSetBackDoesNotChangeWhichEpisodeLeavesTheCache() {
    for index in [0, 2, 3] {
      play(index, ["position": 0])
      server.wait(1)
      server.scheduler.setDateError(seconds: -50 * 365 * 86_400)
    }
    #expect(Set(server.cache.files.keys) == [episodes[2], episodes[3]])
  }

  @Test func anEpisodeThatIsQueuedIsNotAddedAgainAndStartsWhereAsked() {
    server.send("enqueue", ["tracks": .array([0, 2].map { JSON(episodes[$0].text) })])
    play(2, ["position": 59])
    #expect(server.state.at("queueLength") == 2)
    server.wait(2)
    play(2, ["position": 40])
    #expect(server.state.at("position").rounded == 40 && server.state.at("playing") == true)
  }

  @Test func theCacheDropsWhatWasUsedLongestAgoButNothingInUse() throws {
    for index in [0, 2, 3, 3, 0] {
      play(index, ["position": 0])
      server.wait(1)
    }
    #expect(downloaded == ["old.mp3", "middle.mp3", "new.mp3", "old.mp3"])
    #expect(Set(server.cache.files.keys) == [episodes[0], episodes[3]])
    let rooms = try [3, 2].map { index in
      let room = try server.manager.createRoom(named: "Other", options: RoomOptions())
      server.send("playEpisode", ["episode": JSON(episodes[index].text)], to: room)
      server.web.onDownload = { $0.deliver(seconds: 10) }
      return room
    }
    #expect(rooms.count == 2 && server.cache.files[episodes[0]]?.isComplete == true)
    server.wait(11)
    #expect(server.log.lines.last?.hasSuffix("(see --cache-mib).") == true)
  }

  @Test func anEnclosureThatIsReplacedIsFetchedButANewSignatureIsNot() throws {
    for file in ["old.mp3?signature=2", "corrected.mp3"] {
      play(0)
      server.send("remove", ["entry": server.state.at("entry")])
      server.wait(1)
      publish([file])
      try server.podcasts.refresh(try #require(podcast)) { _ in }
      server.wait(0)
    }
    play(0)
    #expect(downloaded == ["old.mp3", "corrected.mp3"])
  }

  @Test func feedsAreRefreshedHourlyUnlessTheirHostAsksForAPause() {
    publish(["old.mp3", nil, "middle.mp3", "new.mp3", "newer.mp3"])
    server.wait(3590)
    #expect(episodes.count == 4)
    server.wait(20)
    #expect(episodes.count == 5)
    server.web.documents[Self.address] = .failure(
      FetchError(kind: .status(429), reason: "status 429", retryAfter: 3 * 3600))
    server.wait(3.9 * 3600)
    #expect(server.web.documentRequests.count == 3 && episodes.count == 5)
    #expect(podcast?.problem?.firstRange(of: "429") != nil)
    server.wait(0.2 * 3600)
    #expect(server.web.documentRequests.count == 4)
  }

  @Test func thoseWhoRefreshTogetherShareOneRequest() throws {
    var answers = 0
    for _ in 0..<3 { try server.podcasts.refresh(try #require(podcast)) { _ in answers += 1 } }
    server.wait(0)
    #expect(answers == 3 && server.web.documentRequests.count == 2)
  }
}
