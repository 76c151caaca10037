import Library
import Testing

@testable import Core

@Suite struct QuizSongTests {
  func song(_ title: String, by artists: [String] = [], _ guess: QuizSettings.Guess = .title)
    -> Song?
  {
    Song(
      file("a.mp3") {
        $0.title = title
        $0.artists = artists
      }, guessing: guess)
  }

  @Test(arguments: [
    "café noir", "CAFE NOIR", "Cafe\u{301}  Noir!", "Café Noir (Live)", "Café Noir - 2011 Remaster",
    "Café Noir [feat. Ada]", "The Café-Noir", "Ｃａｆｅ Ｎｏｉｒ",
  ])
  func versionsAndSpellingsAreOneSong(title: String) {
    #expect(song(title)?.readings == song("Café Noir")?.readings)
    #expect(song(title)?.identity == song("Café Noir")?.identity)
  }

  @Test func partsAndOtherScriptsStayApart() {
    let titles = [
      "Suite (I)", "Suite (II)", "Suite - III", "晴天", "雨天", "!!!", "???", "Live", "The",
    ]
    #expect(Set(titles.compactMap { song($0)?.identity }).count == titles.count)
    #expect(song("晴天")?.traits == song("さくら")?.traits)
    #expect(song("晴天")?.traits != song("Sunny")?.traits)
  }

  @Test func aDuetClashesWithEachOfItsArtists() throws {
    let duet = try #require(song("A", by: ["Ada", "The Bos"], .artist))
    #expect(duet.label == "Ada, The Bos" && duet.readings.isSuperset(of: ["ada", "bos"]))
    #expect(song("A", .artist) == nil)
  }

  @Test(arguments: 0..<UInt64(20)) func aClipStartsWhereItIsLively(seed: UInt64) {
    var random = SeededRandom(seed: seed)
    func start(_ parts: [(seconds: Int, level: UInt8)]) -> Double {
      let waveform = parts.flatMap { [UInt8](repeating: $0.level, count: 50 * $0.seconds) }
      return ClipStart.start(in: waveform, lasting: .seconds(20), using: &random).seconds ?? -1
    }
    #expect((40...66).contains(start([(10, 0), (30, 40), (30, 200), (60, 30)])))
    #expect((0...10).contains(start([(30, 200)])))
    #expect(start([(30, 0), (4, 200)]) == 30)
    #expect(start([(1, 0), (1, 200), (1, 0), (1, 200)]) == 1)
    #expect(start([]) == 0)
  }
}
