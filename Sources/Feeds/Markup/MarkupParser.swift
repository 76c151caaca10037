import CXML2
import Core
import Posix

/// A start tag. Its name and the names of its attributes are in lower case.
struct Tag {
  let name: String
  let attributes: [(name: String, value: String)]
  var line = 0

  subscript(attribute: String) -> String? { attributes.first { $0.name == attribute }?.value }
}

/// Turns HTML or XML into a stream of tags and text, with libxml2's HTML parser.
///
/// Feeds go through it too, because many are not well-formed. After the first fault, libxml2's XML
/// parser drops every `&amp;` and `&lt;`, and a stray end tag closes the wrong element. The HTML
/// parser keeps bare ampersands, knows HTML 4's entities and matches end tags by name. It cannot
/// read a DTD, so a document can neither define an entity nor load one.
final class MarkupParser {
  enum Event {
    case start(Tag)
    /// Each start has one, written or implied, unless the document stops inside the element.
    case end(name: String)
    /// With its entities resolved.
    case text(Bytes)
  }

  // libxml2 searches the open elements, a tag's attributes and the distinct names one by one. These
  // limits keep the time linear. A document that passes one is read as if it were cut off there.
  private static let maxDepth = 256
  private static let maxAttributes = 256
  private static let maxNames = 4096

  private let context: htmlParserCtxtPtr
  private let handle: (Event) -> Void
  private var unread: Bytes
  private var pendingText: [UInt8] = []

  private init(context: htmlParserCtxtPtr, text: Bytes, handle: @escaping (Event) -> Void) {
    self.context = context
    self.handle = handle
    // The final space tells a written end tag from those that libxml2 adds when the input ends.
    unread = Self.prepared(text) + " ".utf8
  }

  /// `text` is UTF-8.
  static func parse(_ text: Bytes, handle: @escaping (Event) -> Void) {
    LibXML.setUp()
    guard let context = htmlNewParserCtxt() else { return }
    defer { htmlFreeParserCtxt(context) }
    let parser = MarkupParser(context: context, text: text, handle: handle)
    let reference = Unmanaged.passUnretained(parser).toOpaque()
    context.pointee.sax.pointee = callbacks
    context.pointee.userData = reference
    let options = [
      HTML_PARSE_RECOVER, HTML_PARSE_NONET, HTML_PARSE_NOIMPLIED, HTML_PARSE_IGNORE_ENC,
    ]
    htmlCtxtReadIO(
      context, { MarkupParser.at($0)?.read(into: $1, capacity: Int($2)) ?? 0 }, nil, reference, nil,
      "UTF-8", options.reduce(0) { $0 | Int32($1.rawValue) })
    parser.flushText()
  }

  /// The events of a piece of HTML, such as a description.
  static func events(inFragment text: Bytes) -> [Event] {
    var events: [Event] = []
    // Browsers take a stray </br> or </p> for a break. libxml2 drops them, which joins two words.
    let text = text.replacing("</br>".utf8, with: "<br>".utf8)
      .replacing("</p>".utf8, with: "</p><p/>".utf8)
    // libxml2 would put text that is outside every element into a paragraph.
    parse(Bytes(text: "<fragment>") + text) { events.append($0) }
    return events
  }

  /// Resolves the entities in plain text, where `<` starts no tag. It may add space at the end.
  static func resolvingEntities(in text: Bytes) -> Bytes {
    guard text.index(of: "&") != nil else { return text }
    let pieces = text.split(omittingEmptySubsequences: false) { $0 == "<" }
    var resolved = Bytes()
    for case .text(let piece) in events(inFragment: Bytes(pieces.joined(separator: "&lt;".utf8))) {
      resolved += piece
    }
    return resolved
  }

  /// Rewrites CDATA sections, which HTML lacks, as escaped text. Drops control characters, and
  /// comments, as a comment may mention CDATA.
  private static func prepared(_ text: Bytes) -> Bytes {
    var rest = text.filter { $0 >= 0x20 || $0 == 9 || $0 == 10 || $0 == 13 }[...]
    var output: [UInt8] = []
    while let start = rest.index(of: "<!") {
      output += rest[..<start]
      rest = rest[start...]
      if rest.begins(with: "<![CDATA[") {
        let end = rest.index(of: "]]>") ?? rest.endIndex
        output += LibXML.escaped(rest[..<end].dropFirst("<![CDATA[".utf8.count))
        rest = rest[end...].dropFirst(3)
      } else if rest.begins(with: "<!--") {
        let end = rest.index(of: "-->") ?? rest.endIndex
        // Its line breaks stay, so that later lines keep their numbers.
        let breaks = rest[..<end].filter { $0 == 10 }
        if !breaks.isEmpty { output += Array("<!--".utf8) + breaks + "-->".utf8 }
        rest = rest[end...].dropFirst(3)
      } else {
        output += rest.prefix(2)
        rest = rest.dropFirst(2)
      }
    }
    output += rest
    return output[...]
  }

  private static var callbacks: htmlSAXHandler {
    var callbacks = htmlSAXHandler()
    callbacks.startElement = { MarkupParser.at($0)?.start($1, attributes: $2) }
    callbacks.endElement = { MarkupParser.at($0)?.end($1) }
    callbacks.characters = { reference, text, count in
      MarkupParser.at(reference)?.pendingText += UnsafeBufferPointer(start: text, count: Int(count))
    }
    callbacks.ignorableWhitespace = callbacks.characters
    return callbacks
  }

  private static func at(_ reference: UnsafeMutableRawPointer?) -> MarkupParser? {
    reference.map { Unmanaged.fromOpaque($0).takeUnretainedValue() }
  }

  /// libxml2 asks for about 4 KB at a time, even in the middle of a tag.
  private func read(into buffer: UnsafeMutablePointer<CChar>?, capacity: Int) -> Int32 {
    // `maxatts` counts names and values, in an array that doubles when it is full.
    if context.pointee.nameNr > Self.maxDepth || context.pointee.maxatts > 4 * Self.maxAttributes
      || xmlDictSize(context.pointee.dict) > Self.maxNames
    {
      unread = []
    }
    var chunk = unread.prefix(capacity)
    // libxml2 2.9 misreads a character reference in a long attribute if two chunks share it.
    if let lastTag = chunk.dropFirst().lastIndex(where: { $0 == "<" }) { chunk = chunk[..<lastTag] }
    UnsafeMutableRawBufferPointer(start: buffer, count: chunk.count).copyBytes(from: chunk)
    unread = unread.dropFirst(chunk.count)
    return Int32(chunk.count)
  }

  /// `attributes` holds a name and a value in turn, and ends with a nil name.
  private func start(
    _ name: UnsafePointer<xmlChar>?, attributes: UnsafeMutablePointer<UnsafePointer<xmlChar>?>?
  ) {
    flushText()
    var pairs: [(name: String, value: String)] = []
    var next = attributes
    while let pair = next, let name = pair[0] {
      let value = pair[1].map { Bytes(text: String(cString: $0)) } ?? []
      pairs.append((String(cString: name), value.withWindowsPunctuation.trimmed.string))
      next = pair + 2
    }
    let line = Int(context.pointee.input?.pointee.line ?? 0)
    handle(.start(Tag(name: name.map { String(cString: $0) } ?? "", attributes: pairs, line: line)))
  }

  private func end(_ name: UnsafePointer<xmlChar>?) {
    let isAtEndOfInput = unread.isEmpty && context.pointee.input?.pointee.cur?.pointee == 0
    guard !isAtEndOfInput else { return }
    flushText()
    handle(.end(name: name.map { String(cString: $0) } ?? ""))
  }

  private func flushText() {
    guard !pendingText.isEmpty else { return }
    handle(.text(pendingText[...].withWindowsPunctuation))
    pendingText = []
  }
}

extension ArraySlice<UInt8> {
  /// Browsers read `&#128;` to `&#159;` as Windows-1252, and publishers rely on that. libxml2 gives
  /// the control characters with those numbers, which start with 0xC2 in UTF-8.
  fileprivate var withWindowsPunctuation: Bytes {
    guard contains(0xC2) else { return self }
    var output = Bytes()
    for scalar in string.unicodeScalars {
      if (0x80...0x9F).contains(scalar.value) {
        output += (String([UInt8(scalar.value)], in: "windows-1252") ?? "").utf8
      } else {
        output += scalar.utf8
      }
    }
    return output
  }
}
