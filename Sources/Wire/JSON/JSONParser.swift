package import Core

extension JSON {
  /// Reads RFC 8259 JSON, with or without a byte order mark.
  package init(parsing bytes: [UInt8], depthLimit: Int) throws(Refusal) {
    var parser = JSONParser(bytes: bytes, depthLimit: depthLimit)
    self = try parser.document()
  }
}

/// A recursive-descent parser with a limit on depth.
private struct JSONParser {
  static let escapes: [Unicode.Scalar: Unicode.Scalar] = [
    "\"": "\"", "\\": "\\", "/": "/", "b": "\u{8}", "f": "\u{C}", "n": "\n", "r": "\r", "t": "\t",
  ]

  let bytes: [UInt8]
  let depthLimit: Int
  var offset = 0

  var next: Unicode.Scalar? { offset < bytes.count ? Unicode.Scalar(bytes[offset]) : nil }

  mutating func document() throws(Refusal) -> JSON {
    if bytes.prefix(4).contains(0) {
      throw Refusal(.invalidJSON, "The JSON looks like UTF-16. Send it as UTF-8.")
    }
    _ = take("\u{FEFF}")
    let result = try value(depth: 0)
    skipSpace()
    guard next == nil else { throw expected("the end") }
    return result
  }

  mutating func value(depth: Int) throws(Refusal) -> JSON {
    skipSpace()
    switch next {
    case "{":
      let members = try list(until: "}", depth: depth) { parser throws(Refusal) in
        try parser.member(depth: depth + 1)
      }
      return .object(members)
    case "[":
      let elements = try list(until: "]", depth: depth) { parser throws(Refusal) in
        try parser.value(depth: depth + 1)
      }
      return .array(elements)
    case "\"": return .string(try string())
    default:
      if take("true") { return .bool(true) }
      if take("false") { return .bool(false) }
      if take("null") { return .null }
      return .number(try number())
    }
  }

  mutating func list<Element>(
    until closer: String, depth: Int, element: (inout JSONParser) throws(Refusal) -> Element
  ) throws(Refusal) -> [Element] {
    guard depth < depthLimit else {
      throw Refusal(.invalidJSON, "The JSON is nested more than \(depthLimit) deep.")
    }
    offset += 1
    skipSpace()
    if take(closer) { return [] }
    var elements: [Element] = []
    repeat {
      elements.append(try element(&self))
      skipSpace()
    } while take(",")
    guard take(closer) else { throw expected("a comma or \(closer)") }
    return elements
  }

  mutating func member(depth: Int) throws(Refusal) -> JSON.Member {
    skipSpace()
    let name = try string()
    skipSpace()
    guard take(":") else { throw expected("a colon") }
    return JSON.Member(name: name, value: try value(depth: depth))
  }

  mutating func string() throws(Refusal) -> String {
    guard take("\"") else { throw expected("a name in double quotes") }
    // Most text is plain ASCII, which needs no copy and no check.
    let plain = bytes[offset...].prefix {
      (0x20..<0x80).contains($0) && $0 != UInt8(ascii: "\"") && $0 != UInt8(ascii: "\\")
    }
    offset = plain.endIndex
    if take("\"") { return String(decoding: plain, as: UTF8.self) }
    var utf8 = Array(plain)
    while !take("\"") {
      guard let scalar = next, scalar.value >= 0x20 else { throw expected("a closing quote") }
      offset += 1
      if scalar == "\\" { utf8 += try escape().utf8 } else { utf8.append(bytes[offset - 1]) }
    }
    guard let text = String(validating: utf8, as: UTF8.self) else {
      throw Refusal(.invalidJSON, "The text that ends at byte \(offset) is not UTF-8.")
    }
    return text
  }

  mutating func escape() throws(Refusal) -> String {
    if let simple = next.flatMap({ Self.escapes[$0] }) {
      offset += 1
      return String(simple)
    }
    guard take("u") else { throw expected("an escape such as \\n") }
    var units = [try codeUnit()]
    while take("\\u") { units.append(try codeUnit()) }
    // Half a surrogate pair, as JavaScript makes by cutting an emoji, becomes U+FFFD.
    return String(decoding: units, as: UTF16.self)
  }

  mutating func codeUnit() throws(Refusal) -> UInt16 {
    var unit: UInt16 = 0
    for _ in 0..<4 {
      guard let digit = next.flatMap({ Character($0).hexDigitValue }) else {
        throw expected("four hexadecimal digits")
      }
      unit = unit << 4 | UInt16(digit)
      offset += 1
    }
    return unit
  }

  /// Reads a number. One that is too large becomes infinite, which a later range check refuses.
  mutating func number() throws(Refusal) -> Double {
    let start = offset
    _ = take("-")
    guard take("0") || takeDigits() else { throw expected("a value") }
    if take("."), !takeDigits() { throw expected("a digit") }
    if take("e") || take("E") {
      _ = take("+") || take("-")
      guard takeDigits() else { throw expected("a digit") }
    }
    guard let number = Double(String(decoding: bytes[start..<offset], as: UTF8.self)) else {
      throw expected("a number")
    }
    return number
  }

  mutating func takeDigits() -> Bool {
    let start = offset
    while let next, ("0"..."9").contains(next) { offset += 1 }
    return offset > start
  }

  mutating func skipSpace() {
    while next == " " || next == "\n" || next == "\r" || next == "\t" { offset += 1 }
  }

  /// Consumes `text` if it comes next, and returns whether it did.
  mutating func take(_ text: String) -> Bool {
    var end = offset
    for byte in text.utf8 {
      guard end < bytes.count, bytes[end] == byte else { return false }
      end += 1
    }
    offset = end
    return true
  }

  func expected(_ what: String) -> Refusal {
    Refusal(.invalidJSON, "The JSON is malformed: expected \(what) at byte \(offset).")
  }
}
