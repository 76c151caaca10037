import Core
import Testing
import Wire

func parse(_ text: String) throws(Refusal) -> JSON {
  try JSON(parsing: Array(text.utf8), depthLimit: 32)
}

@Suite struct JSONTests {
  @Test func readsEveryKindOfValue() throws {
    let text =
      "\u{FEFF} {\"a\": [1, -2.5e1, true, null],\r\n \"b\": \"\\u00e9\\ud83c\\udfb5\\n\\ud83c\"}\n"
    #expect(
      try parse(text) == [
        "a": .array([.number(1), .number(-25), .bool(true), .null]), "b": "é🎵\n\u{FFFD}",
      ])
  }

  @Test(arguments: [
    "", "{", "[1,]", "{\"a\":1,}", "{a:1}", "01", "1.", "-", "1e", "NaN", "\"\\x\"", "\"\\u12\"",
    "\"\n\"", "1 2", "'a'",
  ])
  func refusesWhatIsMalformed(text: String) {
    #expect(#expect(throws: Refusal.self) { try parse(text) }?.code == .invalidJSON)
  }

  @Test func namesTheCauseOfAWrongEncoding() {
    for (bytes, cause) in [
      ([0x22, 0xE9, 0x22], "not UTF-8"), ([0xFF, 0xFE, 0x7B, 0, 0x7D, 0], "UTF-16"),
    ] as [([UInt8], String)] {
      let refusal = #expect(throws: Refusal.self) { try JSON(parsing: bytes, depthLimit: 32) }
      #expect(refusal?.message.firstRange(of: cause) != nil)
    }
  }

  @Test func nestingIsLimited() throws {
    func nested(_ depth: Int) -> String {
      String(repeating: "[", count: depth) + String(repeating: "]", count: depth)
    }
    _ = try parse(nested(32))
    #expect(throws: Refusal.self) { try parse(nested(33)) }
    #expect(throws: Refusal.self) { try parse(nested(30_000)) }
  }

  @Test func whatIsWrittenReadsBack() throws {
    let value: JSON = [
      "\"\\\u{1}\u{1F}é": .array([.number(0.1), .number(-3), .number(1e300), "", [:]])
    ]
    #expect(try JSON(parsing: value.bytes, depthLimit: 32) == value)
    #expect(JSON.number(.nan).bytes == Array("null".utf8))
  }

  @Test func mutatedMessagesAreReadOrRefused() throws {
    var random = SeededRandom(seed: 1)
    let seeds = try ["hello", "helloAgain", "seek", "report", "next"].map {
      try Examples.json("client", $0).bytes
    }
    let alphabet = Array("{}[]\",:\\ue-+.0189 ".utf8) + [0, 0xFF]
    var refused = 0
    for round in 0..<5000 {
      var bytes = seeds[round % seeds.count]
      for _ in 0..<Int.random(in: 1...3, using: &random) {
        bytes[Int.random(in: bytes.indices, using: &random)] =
          alphabet[Int.random(in: alphabet.indices, using: &random)]
      }
      if (try? ClientMessage(Fields(parsing: bytes, limits: Limits()))) == nil { refused += 1 }
    }
    #expect((2500..<5000).contains(refused))
  }
}
