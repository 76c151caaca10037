import Core
import Posix
import Testing

@testable import Inputs

/// What source clients, stations and players send, cut into pieces of every size.
@Suite struct LiveFormatTests {
  private func pieces(_ bytes: [UInt8], of size: Int) -> [[UInt8]] {
    stride(from: 0, to: bytes.count, by: size).map { Array(bytes[$0...].prefix(size)) }
  }

  @Test(arguments: [1, 3, 100]) func titlesAreTakenOutOfAStation(size: Int) {
    let title = Array("StreamTitle='It's Zoë';".utf8)
    let block = [2] + title + repeatElement(0, count: 32 - title.count)
    var reader = ICYReader(interval: 4)
    let parts = pieces([1, 2, 3, 4] + block + [5, 6, 7, 8, 0, 9], of: size).map { reader.read($0) }
    #expect(parts.flatMap(\.audio) == Array(1...9) && parts.compactMap(\.title) == ["It's Zoë"])
  }

  @Test(arguments: [1, 4, 100]) func chunksAreJoined(size: Int) {
    var body = ChunkedBody()
    let sent = Array("3;a=b\r\nabc\r\nA\r\n0123456789\r\n0\r\n\r\n".utf8)
    let content = pieces(sent, of: size).flatMap { body.content(of: $0[...]) }
    #expect(content == Array("abc0123456789".utf8) && body.hasEnded)
  }

  @Test(arguments: [1, 7, 1000]) func aMetadataPipeTakesItemsAndLines(size: Int) {
    let text = """
      <item><code>6d696e6d</code><data>RWJi</data></item>
      <item><code>6d64656e</code></item>
      Ada - Flow\r
      Last
      """
    var metadata = PipeMetadata()
    let updates =
      pieces(Array(text.utf8), of: size).flatMap { metadata.read($0) } + metadata.writerLeft()
    #expect(
      updates == [
        .title(artist: nil, title: "Ebb"), .title(artist: "Ada", title: "Flow"),
        .title(artist: nil, title: "Last"),
      ])
  }

  @Test func aTitleUpdateIsReadFromItsQuery() {
    let head =
      "GET /admin/metadata?mount=%2Flive%2Fabc.mp3&song=Zo%C3%AB+-+A%26B HTTP/1.0\r\nauthorization: basic c291cmNlOmE6Yg==\r\n\r\n"
    let request = IcecastRequest(Array(head.utf8)[...])
    #expect(
      request.query == ["mount": "/live/abc.mp3", "song": "Zoë - A&B"] && request.password == "a:b")
  }

  @Test func anHLSPlaylistIsReadOrRefusedByName() throws {
    let variants = [64_000, 256_000, 2_000_000].map {
      "#EXT-X-STREAM-INF:AVERAGE-BANDWIDTH=1,BANDWIDTH=\($0)\r\n\($0).m3u8"
    }
    #expect(try HLSPlaylist(variants.joined(separator: "\r\n")).choice == "256000.m3u8")
    let playlist = try HLSPlaylist(
      "#EXT-X-MEDIA-SEQUENCE:7\n#EXTINF:6,title=\"Ebb\",artist=\"Ada\"\na.aac\n#EXTINF:6,no desc\nb.aac"
    )
    #expect(
      playlist.segments.map(\.number) == [7, 8]
        && playlist.segments.map(\.title) == ["Ada - Ebb", nil])
    #expect(throws: Failure("it is encrypted")) { try HLSPlaylist("#EXT-X-KEY:METHOD=AES-128") }
  }

  @Test func anInputMayNameItsFormat() throws {
    let mono = try PipeSetting(Path("Phono=/run/a:b:96000:24:1"))
    #expect(mono.path == Path("/run/a:b") && mono.rate == 96_000)
    #expect(mono.samples(of: [0, 0, 0xC0]) == [-0.5, -0.5])
    for wrong in ["Phono", "=/run/a", "Phono=/run/a:44100:8:2", "Phono=/run/a:1:16:2"] {
      #expect(throws: Failure.self) { try PipeSetting(Path(wrong)) }
    }
  }

  @Test func noReaderTrapsOnJumbledInput() {
    let words = [
      "<item>", "</item>", "<code>", "50494354", "</code>", "<data>", "==", "\r\n", "\n", " ", ":",
      ",", "\"",
      "%", "?", "&", "ffffffffffffffffff", "9223372036854775807", "-1", "StreamTitle='", "';",
      "\u{1}", "é",
      "#EXT-X-MEDIA-SEQUENCE:", "#EXT-X-TARGETDURATION:", "#EXTINF:", "#EXT-X-MAP:URI=",
      "Authorization: Basic ",
    ]
    var random = SeededRandom(seed: 1)
    for _ in 0..<500 {
      let text = (0..<12).compactMap { _ in words.randomElement(using: &random) }.joined()
      let bytes = Array(text.utf8)
      var titles = ICYReader(interval: 2)
      var chunks = ChunkedBody()
      var metadata = PipeMetadata()
      #expect(titles.read(bytes).audio.count < bytes.count)
      #expect(chunks.content(of: bytes[...]).count < bytes.count)
      #expect((metadata.read(bytes) + metadata.writerLeft()).count <= 13)
      #expect(IcecastRequest(bytes[...]).headers.count <= 12)
      #expect((try? HLSPlaylist(text))?.segments.allSatisfy { $0.number >= 0 } == true)
    }
  }
}
