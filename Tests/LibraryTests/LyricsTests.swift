import Core
import Library
import Media
import Testing

@Suite struct LyricsTests {
  /// Each line as "start text", with its words' times if it has them.
  func shown(_ lyrics: Lyrics) -> [String] {
    lyrics.lines.map { line in
      let text =
        line.words.isEmpty ? line.text : line.words.map { "<\($0.start)>\($0.text)" }.joined()
      return line.start.map { "\($0) \(text)" } ?? text
    }
  }

  @Test(arguments: [
    (
      "[ar:Someone]\n[00:01.5]One\n\n[0:02]Two\n[00:03:25]Three\n[00:04,125] Four \n[1:00:00.5]Late",
      ["1.5 One", "2.0 Two", "3.25 Three", "4.125 Four", "3600.5 Late"]
    ),
    (
      "[00:09][00:01] Again\n[00:05]Between\n[00:07]",
      ["1.0 Again", "5.0 Between", "7.0 ", "9.0 Again"]
    ),
    ("[00:00.25]One\n[00:02]Two\n[Offset: +500]", ["0.0 One", "1.5 Two"]),
    (
      "[offset:-250]\n[00:02]<00:02>Low <00:03>wa<00:03.5>ter<00:04>",
      ["2.25 <2.25>Low <3.25>wa<3.75>ter"]
    ),
    ("[00:02] <00:02> Low <00:03> water", ["2.0 <2.0>Low <3.0>water"]),
    ("[00:01]晴[00:01.5]天[00:02]", ["1.0 <1.0>晴<1.5>天"]),
    ("[00:01][Chorus] a <b> [c]\nStray\n[00:02]d", ["1.0 [Chorus] a <b> [c]", "2.0 d"]),
    ("[offset:9223372036854775807]\n[offset:-9223372036854775808]\n[00:01]One", ["1.0 One"]),
    // These are plain text, or broken enough to count as that.
    ("\n[Verse: Ada]\nOne\n\n\nTwo\n\n", ["[Verse: Ada]", "One", "", "Two"]),
    ("[ti:x]\n[00:00.00]One\n[00:00.00]Two", ["One", "Two"]),
    ("[00:01]One\n[00:0x]Two\nThree", ["One", "[00:0x]Two", "Three"]),
    ("[ti:Only]\n[00:01]\n", []), ("ID3\u{3}\u{0}\u{0}junk", []), ("", []),
    // Transcripts.
    (
      "WEBVTT\n\nNOTE a\nb\n\nintro\n01:02.500 --> 01:04.000 line:0\n<v Ada>Salt &amp;\n<i>sea</i></v>\n\n"
        + "01:05.000 --> 01:06.000\n<v Ada>1 < 2\n\n1:00:00.000-->1:00:02.000\n<v.loud Bo>Go <1:00:01.000>on",
      ["62.5 Ada: Salt & sea", "65.0 1 < 2", "3600.0 <3600.0>Bo: Go <3601.0>on"]
    ),
    (
      "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<font color=\"red\">One</font>\n2\n00:00:03,000 --> 00:00:04,000\n1984",
      ["1.0 One", "3.0 1984"]
    ),
  ])
  func readsWhatToolsWrite(text: String, expected: [String]) {
    for ending in ["\n", "\r\n", "\r", "\r\r\n"]
    where ending.unicodeScalars.count < 3 || !text.contains("-->") {
      let saved = text.split(separator: "\n", omittingEmptySubsequences: false).joined(
        separator: ending)
      let lines = shown(Lyrics(saved))
      #expect(
        ending == "\r\r\n"
          ? lines.filter { $0 != "" } == expected.filter { $0 != "" } : lines == expected)
    }
  }

  @Test func aTrackOfACueSheetGetsItsOwnLines() {
    let range = TimeRange(start: MediaTime(.seconds(10)), end: MediaTime(.seconds(20)))
    #expect(
      shown(Lyrics("[00:05]a\n[00:12]b <00:13>c\n[00:20]d").part(in: range)) == [
        "2.0 <2.0>b <3.0>c"
      ])
    #expect(Lyrics("The whole album's words").part(in: range).lines.isEmpty)
  }

  @Test func timedLyricsWin() {
    #expect(
      shown(Lyrics.best(of: [Lyrics(""), Lyrics("Plain"), Lyrics("[00:01]Timed")])) == ["1.0 Timed"]
    )
  }

  @Test func repeatsCannotMakeASmallFileHuge() {
    let row = String(repeating: "[0:1]", count: 200) + String(repeating: "<0:1>a", count: 900)
    let words = Lyrics(String(repeating: row + "\n", count: 3)).lines.flatMap(\.words)
    #expect((900..<40_000).contains(words.count))
  }

  @Test func strayZerosAreLeftOut() {
    let text = "[00:01]One line that is long enough\0\n[00:02]And another line\0\0\0\0"
    #expect(shown(Lyrics(text)) == ["1.0 One line that is long enough", "2.0 And another line"])
  }
}
