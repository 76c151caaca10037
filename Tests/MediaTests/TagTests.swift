import Core
import Media
import Posix
import TestSupport
import Testing

@Suite struct TagTests {
  let scratch: Scratch
  let audio: [UInt8]

  init() throws {
    scratch = try Scratch()
    audio = try Signal.mp3(Signal.tone(frames: 0..<20_000, rate: 44_100))
  }

  /// Each frame is given as its encoding byte and text.
  func read(
    _ frames: [String: [UInt8]], version: UInt8 = 3, after: [UInt8] = []
  ) throws -> Track {
    var body: [UInt8] = []
    for (id, text) in frames {
      body += id.utf8
      body += [0, 0, 0, UInt8(text.count), 0, 0] + text
    }
    let header: [UInt8] = [version, 0, 0, 0, 0, UInt8(body.count >> 7), UInt8(body.count & 127)]
    return try describe(scratch.write("a.mp3", Array("ID3".utf8) + header + body + audio + after))
      .track
  }

  @Test func textReadsTheSameInEveryEncoding() throws {
    let utf16: [UInt8] = [1, 0xFF, 0xFE] + "Café".utf16.flatMap { [UInt8($0), 0] }
    let spellings = [
      utf16, [0, 67, 97, 102, 0xE9, 0x20, 0], [3] + "Café\r\n".utf8, [0] + "Café".utf8,
    ]
    for text in spellings { #expect(try read(["TIT2": text], version: 4).title == "Café") }
    let oldTag = Array("TAGCaf".utf8) + [0xE9] + [UInt8](repeating: 0, count: 121)
    let both = try read(["TALB": [0] + "Album".utf8], after: oldTag)
    #expect(both.title == "Café" && both.album == "Album")
    #expect(try read(["TPE1": [3] + "A\0B\0A".utf8], version: 4).artists == ["A", "B"])
  }

  @Test(
    arguments: [
      ([0x49, 0x92, 0x6D], "I’m"),
      ([0xDE, 0xFD, 0xF0, 0x69, 0x6E, 0x67], "Þýðing"),
      (
        [
          0xCF, 0xF0, 0xEE, 0xE3, 0xF3, 0xEB, 0xEA, 0xE0, 0x20, 0xEF, 0xEE, 0x20, 0xF1, 0xF2, 0xE0,
          0xF0, 0xEE, 0xEC, 0xF3, 0x20, 0xEC, 0xEE, 0xF1, 0xF2, 0xF3,
        ], "Прогулка по старому мосту"
      ),
      ([0xD4, 0xC2, 0xC1, 0xC1, 0xB4, 0xFA, 0xB1, 0xED], "月亮代表"),
      ([0x82, 0xB3, 0x82, 0xAD, 0x82, 0xE7, 0x82, 0xCC, 0x89, 0xCC], "さくらの歌"),
      (Array("Tea 🎧".utf8), "Tea 🎧"),
    ] as [([UInt8], String)])
  func aLocalCodePageMarkedLatin1IsRecognised(bytes: [UInt8], title: String) throws {
    #expect(try read(["TIT2": [0] + bytes]).title == title)
  }

  @Test(arguments: ["Tiësto", "Røyksopp", "Niño", "Déjà Vu", "Ágætis byrjun"])
  func aWesternNameIsLeftAsItIs(title: String) throws {
    #expect(try read(["TIT2": [3] + title.utf8], version: 4).title == title)
  }

  @Test func numbersAreReadAsPeopleWriteThem() throws {
    let frames = ["TRCK": "03/12", "TPOS": "2 of 2", "TDRC": "1997-05-21", "TCON": "(17)"]
    let track = try read(frames.mapValues { [0] + $0.utf8 }, version: 4)
    #expect([track.number, track.disc, track.year] == [3, 2, 1997] && track.genres == ["Rock"])
    let odd = try read(
      ["TRCK": "99999999999999999999", "TPOS": "/2", "TDRC": "0000"].mapValues { [0] + $0.utf8 },
      version: 4)
    #expect([odd.number, odd.disc, odd.year] == [nil, nil, nil])
  }
}
