import Testing
import Transport
import Wire

@testable import Remote

func json(_ text: String) throws -> JSON { try #require(JSON(fromServer: Array(text.utf8))) }

@Suite struct ReportTests {
  @Test(arguments: [
    (0, "0:00"), (83.9, "1:23"), (3723, "1:02:03"), (-5, "0:00"), (Double.nan, "0:00"),
    (1e300, "277777:46:40"),
  ])
  func writesAnyNumberAsATime(seconds: Double, text: String) {
    #expect(DisplayText.clock(seconds) == text)
  }

  @Test func aVolumeStaysInRange() {
    #expect([0.29, -1e300, 1e300].map(DisplayText.percent) == [29, 0, 100])
  }

  @Test func theQueueMarksTheCurrentEntryAndNamesWhoAdded() throws {
    let room = try json(
      """
      {"playing": true, "entry": 7, "queue": [
        {"id": 3, "track": {"title": "One", "artists": ["A", "B"], "duration": 61}, "addedBy": null},
        {"id": 7, "track": {"title": "T\\u001b[2J\\nwo"}, "addedBy": {"name": "A\\u202eda"}},
        {"id": 1e999, "track": null}]}
      """)
    #expect(
      RoomState(room)?.queue.lines == [
        "  1  One — A, B  1:01", "> 2  T [2J wo  (added by Ada)", "  3  Unknown track",
      ])
  }

  @Test func jsonHoldsNothingThatATerminalObeys() throws {
    let value = JSON("é\u{1B}\u{7F}\u{9B}\u{2028}\u{202E}\u{2066}")
    let line = Terminal.line(of: value)
    #expect(line == #""é\u001b\u007f\u009b\u2028\u202e\u2066""#)
    #expect(try json(line) == value)
  }

  @Test func roomsComeWithTheirLinks() throws {
    let room = try json(
      """
      {"id": "abc", "name": "Den", "locked": true, "expires": 4600, "memberCount": 1,
       "playing": true, "track": {"title": "One"}, "listenKey": "l", "djKey": "d\\u001b", "hostKey": "h"}
      """)
    let server = try #require(ServerAddress("https://box/music/"))
    #expect(
      RoomList(rooms: [room]).report(server: server, secondsSince1970: 1000).lines == [
        "Den: 1 member, locked, expires in 1:00:00, playing One",
        "  Listener  https://box/music/r/abc#l", "  DJ        https://box/music/r/abc#d%1B",
        "  Host      https://box/music/r/abc#h",
      ])
  }
}
