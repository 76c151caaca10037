import Core

struct Tag {
  /// In lower case, as are the names of attributes.
  var name: String
  var isEnd = false
  var isSelfClosing = false
  /// Values are as written, with their entities.
  var attributes: [(name: String, value: Bytes)] = []
  var source: Bytes = []

  subscript(attribute: String) -> String? {
    attributes.first { $0.name == attribute }.map { Entity.decoding($0.value).string }
  }
}

/// Splits anything like XML or HTML into tags and text, in linear time. It never fails, and it
/// skips comments, processing instructions and every part of a DTD.
struct TagScanner {
  enum Token {
    case text(Bytes)
    case cdata(Bytes)
    case tag(Tag)
  }

  private static let attributeLimit = 32
  private var rest: Bytes

  init(_ text: Bytes) { rest = text }

  mutating func next() -> Token? {
    while !rest.isEmpty {
      if !rest.begins(with: "<") { return .text(take(upTo: rest.index(of: "<"))) }
      if skip("<![CDATA[") { return .cdata(take(through: "]]>")) }
      if skip("<!--") {
        _ = take(through: "-->")
      } else if skip("<?") {
        _ = take(through: ">")
      } else if rest.begins(with: "<!"), rest.dropFirst(2).first?.isLetter == true {
        skipDeclaration()
      } else {
        return tag()
      }
    }
    return nil
  }

  /// Skips the content of an element such as `script`, in which nothing is a tag.
  mutating func skipRawText(of name: String) {
    while !rest.isEmpty {
      _ = take(through: "</")
      if rest.prefix(name.utf8.count).lowercasedString == name { break }
    }
    _ = take(through: ">")
  }

  private mutating func tag() -> Token {
    let start = rest
    rest = rest.dropFirst()
    let isEnd = skip("/")
    if rest.first?.isLetter == true {
      var tag = Tag(name: takeName(), isEnd: isEnd)
      while true {
        rest = rest.drop(while: \.isSpace)
        tag.isSelfClosing = skip("/>")
        if tag.isSelfClosing || skip(">") {
          tag.source = start[..<rest.startIndex]
          return .tag(tag)
        }
        if rest.isEmpty || rest.begins(with: "<") { break }
        readAttribute(into: &tag)
      }
    }
    return .text(start[..<rest.startIndex])
  }

  private mutating func readAttribute(into tag: inout Tag) {
    let name = takeName()
    guard !name.isEmpty else {
      rest = rest.dropFirst()
      return
    }
    rest = rest.drop(while: \.isSpace)
    guard skip("=") else { return }
    rest = rest.drop(while: \.isSpace)
    let value = takeQuoted() ?? takeUnquoted()
    if tag.attributes.count < Self.attributeLimit,
      !tag.attributes.contains(where: { $0.name == name })
    {
      tag.attributes.append((name, value))
    }
  }

  private mutating func takeQuoted() -> Bytes? {
    guard let quote = rest.first, quote.isAny(of: "\"'") else { return nil }
    rest = rest.dropFirst()
    guard let end = rest.firstIndex(of: quote) else { return nil }
    // With its own closing quote missing, the value has run on to another tag's opening one.
    if rest[..<end].last == UInt8(ascii: "="), rest[..<end].index(of: "<") != nil { return nil }
    defer { rest = rest.dropFirst() }
    return take(upTo: end)
  }

  private mutating func takeUnquoted() -> Bytes {
    let value = rest.prefix { !$0.isSpace && !$0.isAny(of: "<>") }
    let closes = !value.isEmpty && rest[(value.endIndex - 1)...].begins(with: "/>")
    return take(upTo: value.endIndex - (closes ? 1 : 0))
  }

  private mutating func takeName() -> String {
    take(upTo: rest.firstIndex { $0.isSpace || $0.isAny(of: "<>/=") }).lowercasedString
  }

  /// A DOCTYPE ends for us at its `[`; the declarations inside are then skipped one by one.
  private mutating func skipDeclaration() {
    while let byte = rest.popFirst(), !byte.isAny(of: ">[") {
      if byte.isAny(of: "\"'"), let end = rest.firstIndex(of: byte) { rest = rest[(end + 1)...] }
    }
  }

  private mutating func skip(_ text: StaticString) -> Bool {
    guard rest.begins(with: text) else { return false }
    rest = rest.dropFirst(text.utf8CodeUnitCount)
    return true
  }

  private mutating func take(through closer: StaticString) -> Bytes {
    defer { _ = skip(closer) }
    return take(upTo: rest.index(of: closer))
  }

  private mutating func take(upTo index: Int?) -> Bytes {
    let end = index ?? rest.endIndex
    defer { rest = rest[end...] }
    return rest[..<end]
  }
}
