import Core
import Glibc
import Posix
import Testing

@testable import Fetch

private let episode = noise(300_000)
private let overlap = 65536

@Suite(.timeLimit(.minutes(1))) struct FileTests {
  @Test(arguments: [true, false])
  func downloadsPrivately(statesLength: Bool) async throws {
    let server = try MockServer { _ in Reply(body: episode, statesLength: statesLength) }
    let file = try Scratch()
    let events = try await Downloader.local().events(server.address, into: file)
    #expect(events.count > 1 && events.finished == FileRecord(bytes: 300_000, total: 300_000))
    #expect(file.holds(episode))
    var status = stat()
    #expect(stat(file.path.terminated, &status) == 0 && status.st_mode & 0o777 == 0o600)
  }

  enum Quirk: CaseIterable {
    case none, ignoresRanges, refusesRanges, skipsAhead, variesTags, isBusy, sendsSmallParts
  }

  @Test(arguments: Quirk.allCases)
  func resumesAfterADrop(quirk: Quirk) async throws {
    let server = try MockServer { request in
      if request.index == 0 { return .part(of: episode, for: request, tag: "a", cut: 200_000) }
      guard let start = request.rangeStart else { return Reply(body: episode) }
      func part(_ bytes: Range<Int>) -> Reply {
        let range = "Content-Range: bytes \(bytes.lowerBound)-\(bytes.upperBound - 1)/300000"
        return Reply(status: 206, headers: ["ETag: a", range], body: Array(episode[bytes]))
      }
      switch quirk {
      case .ignoresRanges: return Reply(body: episode)
      case .refusesRanges: return Reply(status: 416)
      case .skipsAhead: return part(250_000..<300_000)
      case .variesTags: return .part(of: episode, for: request, tag: "b")
      case .isBusy where request.index < 4:
        return Reply(status: [408, 429, 503][request.index - 1])
      case .sendsSmallParts: return part(start..<start + 1000)
      case .none, .isBusy: return part(start..<300_000)
      }
    }
    let file = try Scratch()
    #expect(try await Downloader.local().events(server.address, into: file).finished != nil)
    #expect(file.holds(episode))
    #expect(server.requests[1].rangeStart == 200_000 - overlap)
    let fallsBack = [.refusesRanges, .skipsAhead, .variesTags, .sendsSmallParts].contains(quirk)
    #expect((server.requests.last?.rangeStart == nil) == fallsBack)
  }

  enum Change: CaseIterable { case longer, shorter, inOverlap, earlyWithNewTag, earlyWithNoRanges }

  @Test(arguments: Change.allCases)
  func neverSplices(change: Change) async throws {
    var edited = episode
    switch change {
    case .longer: edited.append(0)
    case .shorter: edited.removeLast(250_000)
    case .inOverlap: edited[199_999] ^= 1
    case .earlyWithNewTag, .earlyWithNoRanges: edited[5] ^= 1
    }
    let server = try MockServer { [edited] in
      if $0.index == 0 { return .part(of: episode, for: $0, tag: "a", cut: 200_000) }
      if change == .earlyWithNoRanges { return Reply(headers: ["ETag: a"], body: edited) }
      return .part(of: edited, for: $0, tag: change == .earlyWithNewTag ? "b" : "a")
    }
    let file = try Scratch()
    #expect(try await Downloader.local().events(server.address, into: file).last == .changed)
    #expect(file.holds(episode[..<200_000]))
  }

  @Test(arguments: [200_000, 300_000])
  func believesTheDiskOverTheRecord(size: Int) async throws {
    let server = try MockServer { .part(of: episode, for: $0) }
    let file = try Scratch(holding: episode[..<size])
    let record = FileRecord(bytes: 10)
    let events = try await Downloader.local().events(server.address, into: file, resuming: record)
    #expect(events.finished?.bytes == 300_000 && file.holds(episode))
    #expect(server.requests.map(\.rangeStart) == [size - overlap])
  }

  @Test func resumesWhereTheRedirectLedUntilThatExpires() async throws {
    let server = try MockServer {
      if $0.path == "/" { return .redirect(302, to: "/signed\($0.index)") }
      if $0.index == 2 { return Reply(status: 403) }
      return .part(of: episode, for: $0, cut: 200_000)
    }
    #expect(try await Downloader.local().events(server.address, into: Scratch()).finished != nil)
    #expect(server.requests.map(\.path) == ["/", "/signed0", "/signed0", "/", "/signed3"])
  }

  @Test func finishesAChunkedBodyOnlyAtItsLastChunk() async throws {
    let server = try MockServer {
      let chunks = "2\r\nab\r\n" + ($0.index == 0 ? "" : "1\r\nc\r\n0\r\nTrailer: 1\r\n\r\n")
      return Reply(
        headers: ["Transfer-Encoding: chunked"], body: Array(chunks.utf8), statesLength: false)
    }
    let file = try Scratch()
    #expect(try await Downloader.local().events(server.address, into: file).finished?.total == 3)
    #expect(file.holds("abc".utf8))
  }

  @Test(arguments: [
    "Content-Length: 99999999999999999999999", "Content-Length: -5", "Content-Encoding: deflate",
    "Bad: \0",
  ])
  func writesNothingAfterAnUnusableHeader(header: String) async throws {
    let server = try MockServer { _ in
      Reply(headers: [header], body: [255, 255], statesLength: false)
    }
    let file = try Scratch()
    #expect(try await Downloader.local().events(server.address, into: file, limit: 9).error != nil)
    #expect(file.holds([]))
  }

  @Test func retriesAStall() async throws {
    let server = try MockServer {
      $0.index == 0 ? Reply(body: episode, cut: 100_000, hangs: true) : .part(of: episode, for: $0)
    }
    let file = try Scratch(holding: episode[..<1])
    let downloader = try Downloader.local(Timeouts(stall: .milliseconds(300)))
    #expect(await downloader.events(server.address, into: file).finished != nil)
    #expect(file.holds(episode))
  }

  @Test(arguments: [(503, 2), (404, 1)])
  func failsPromptlyBeforeTheFirstByte(status: Int, tries: Int) async throws {
    let server = try MockServer { _ in Reply(status: status, body: [1]) }
    let file = try Scratch()
    let events = try await Downloader.local().events(server.address, into: file)
    #expect(events.error?.kind == .status(status) && server.requests.count == tries)
    #expect(file.holds([]))
  }

  @Test func givesUpWithoutNewBytes() async throws {
    let server = try MockServer { _ in Reply(body: episode, cut: 50_000) }
    let timeouts = Timeouts(backoff: .milliseconds(20), outage: .milliseconds(200))
    let events = try await Downloader.local(timeouts).events(server.address, into: Scratch())
    #expect(events.error?.kind == .connection)
    #expect(events.dropLast().last == .progress(FileRecord(bytes: 50_000, total: 300_000)))
  }

  @Test(arguments: [true, false])
  func keepsToTheLimit(statesLength: Bool) async throws {
    let server = try MockServer { _ in Reply(body: episode, statesLength: statesLength) }
    let file = try Scratch()
    let events = try await Downloader.local().events(server.address, into: file, limit: 100_000)
    #expect(events.error?.kind == .tooLarge)
    #expect(try FileStatus(of: file.path).size <= (statesLength ? 0 : 100_000))
  }

  @Test func reportsEveryByteOfAStalledFileAndResumesAfterCancelling() async throws {
    let server = try MockServer {
      $0.index == 0 ? Reply(body: episode, cut: 200_000, hangs: true) : .part(of: episode, for: $0)
    }
    let downloader = try Downloader.local()
    let file = try Scratch()
    let (events, sink) = AsyncStream.makeStream(of: FileEvent.self)
    let transfer = downloader.file(at: server.address, into: file.path, resuming: nil, limit: .max)
    { sink.yield($0) }
    var iterator = events.makeAsyncIterator()
    let record = FileRecord(bytes: 200_000, total: 300_000)
    while let event = await iterator.next(), event != .progress(record) {}
    transfer.cancel()
    #expect(await downloader.events(server.address, into: file, resuming: record).finished != nil)
    #expect(file.holds(episode) && server.requests.count == 2)
    sink.finish()
    #expect(await iterator.next() == nil)
  }

  @Test func reportsStorageTrouble() async throws {
    let server = try MockServer { _ in Reply(body: episode) }
    let file = try Scratch()
    let full = try GrowingFile(file.path, reserve: .max)
    episode.withUnsafeBytes { bytes in _ = #expect(throws: Failure.self) { try full.append(bytes) }
    }

    File.remove(file.path)
    try Folder.create(file.path)
    defer { rmdir(file.path.terminated) }
    #expect(try await Downloader.local().events(server.address, into: file).error?.kind == .storage)
  }
}
