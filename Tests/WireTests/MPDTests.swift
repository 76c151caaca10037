import Core
import Testing
import Wire

@Suite struct MPDTests {
  @Test func requestsAreReadHoweverTheyAreCut() throws {
    let stream = "find\t\"a \\\"b\\\\\" é \"\"\r\ncommand_list_ok_begin\nping\ncommand_list_end\n"
    var reader = MPDReader()
    #expect(
      try stream.utf8.flatMap { try reader.read([$0]) } == [
        .command(MPDCommand("find", ["a \"b\\", "é", ""])),
        .list([MPDCommand("ping")], marksEach: true),
      ])
    #expect(reader.listBytes == 0)
  }

  @Test func expressionsNestAndNegate() throws {
    let text = #"((Artist != "a\"") AND (!(any contains_ci 'b')) AND (base 'c'))"#
    let wanted: [MPDFilter] = [
      .not(.match(.tag(try MPDTag("artist")), .equals, "a\"", ignoresCase: false)),
      .not(.match(.anyTag, .contains, "b", ignoresCase: true)), .inFolder("c"),
    ]
    #expect(try MPDFilter([text], ignoresCase: false) == .all([.all(wanted)]))
  }

  @Test(arguments: [
    "(", "()", "(a == 'b')", "(title == b)", "(title == 'b') x", "title",
    String(repeating: "(!", count: 5000),
  ])
  func brokenFiltersAreRefused(text: String) {
    #expect(throws: Refusal.self) { try MPDFilter([text], ignoresCase: true) }
  }

  @Test func rangesStayInsideTheirList() throws {
    #expect(
      try ["1", "1:", "0:99", "3:", "-1"].map { try MPDArgument.places($0, among: 3) } == [
        1..<2, 1..<3, 0..<3, 3..<3, 0..<3,
      ])
    for text in ["3", "4:", "2:1", "-2", "", ":", "99999999999999999999"] {
      #expect(throws: Refusal.self) { try MPDArgument.places(text, among: 3) }
    }
    #expect(
      try ["+0", "-0", "-1", "3"].map { try MPDArgument.position($0, among: 3, current: 1) } == [
        2, 1, 0, 3,
      ])
  }

  @Test func aValueStaysOnItsLine() {
    var writer = MPDWriter()
    writer.song(Track(id: TrackID("a"), path: "", title: "One\r\nOK"), at: "a\nb")
    writer.field("elapsed", time: MediaTime(.milliseconds(2050)))
    #expect(
      String(decoding: writer.bytes, as: UTF8.self) == "file: a b\nTitle: One  OK\nelapsed: 2.050\n"
    )
  }
}
