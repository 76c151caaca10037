import Core
import Posix

/// Rewrites a feed or an outline as well-formed XML with lower-case names and no DTD.
/// libxml2's own recovery loses text: it drops a bare ampersand and what looks like its name.
struct XMLRepair {
  private static let roots: Set = ["rss", "feed", "rdf", "channel", "opml"]
  private static let pageTags: Set = ["html", "head", "body"]
  private static let items: Set = ["item", "entry"]
  /// Tags inside these are HTML that nobody escaped, so they become text.
  private static let prose: Set = [
    "title", "description", "encoded", "summary", "subtitle", "content",
  ]
  /// These end prose whose own end tag is missing.
  private static let structure: Set = [
    "item", "entry", "channel", "enclosure", "guid", "pubdate", "description",
  ]
  private static let depthLimit = 64
  private static let elementLimit = 500_000
  /// libxml2 keeps every name in a hash table, which slows down when it is crowded.
  private static let nameLimit = 2000

  private var output: [UInt8] = []
  private var open: [(name: String, written: String, offset: Int)] = []
  private var openProse: (name: String, isXHTML: Bool)?
  private var names: Set<String> = []
  private var elementCount = 0

  /// Nil if the text has none of the root elements that we know.
  static func wellFormed(_ text: [UInt8]) throws(Failure) -> [UInt8]? {
    guard text.contains(where: { !$0.isSpace }) else { throw Failure("it is empty") }
    var (scanner, repair) = (TagScanner(text[...]), XMLRepair())
    repair.output.reserveCapacity(text.count + text.count / 8)
    while repair.open.isEmpty {
      guard let token = scanner.next() else { return nil }
      guard case .tag(var tag) = token, !tag.isEnd else { continue }
      if pageTags.contains(tag.name) { throw Failure("it is a web page") }
      tag.isSelfClosing = false
      if roots.contains(localName(tag.name)) { repair.start(tag) }
    }
    while !repair.open.isEmpty, repair.elementCount < elementLimit, let token = scanner.next() {
      repair.add(token)
    }
    repair.dropUnfinishedItem()
    repair.close(from: 0)
    return repair.output
  }

  private static func localName(_ name: String) -> String {
    name.utf8.lastIndex { $0 == ":" }.map {
      String(decoding: name.utf8[$0...].dropFirst(), as: UTF8.self)
    } ?? name
  }

  /// Written without its final slash, such a tag would swallow the fields after it.
  private static func needsNoContent(_ tag: Tag) -> Bool {
    tag.attributes.contains { $0.name == "href" || $0.name == "url" && tag.name == "enclosure" }
  }

  private mutating func add(_ token: TagScanner.Token) {
    switch token {
    case .text(let text): output.appendEscaped(text, keepingEntities: openProse?.isXHTML != true)
    case .cdata(let text):
      output += "<![CDATA[".utf8
      output += text
      output += "]]>".utf8
    case .tag(let tag):
      if let prose = openProse {
        guard tag.isEnd && tag.name == prose.name || Self.structure.contains(tag.name) else {
          return output.appendEscaped(tag.source, keepingEntities: false)
        }
        close(from: open.count - 1)
        openProse = nil
        if tag.isEnd, tag.name == prose.name { return }
      }
      // Items do not nest, so a new one also ends the last.
      if tag.isEnd || Self.items.contains(tag.name),
        let index = open.lastIndex(where: { $0.name == tag.name })
      {
        close(from: index)
      }
      if !tag.isEnd { start(tag) }
    }
  }

  private mutating func start(_ tag: Tag) {
    let written = admits(tag.name) ? tag.name : "_"
    open.append((tag.name, written, output.count))
    elementCount += 1
    output += "<\(written)".utf8
    for (name, value) in tag.attributes where admits(name) {
      if name.hasPrefix("xmlns"), !remember(value.string) { continue }
      output += " \(name)=\"".utf8
      output.appendEscaped(value, keepingEntities: true)
      output += "\"".utf8
    }
    output += ">".utf8
    if tag.isSelfClosing || Self.needsNoContent(tag) || open.count > Self.depthLimit {
      close(from: open.count - 1)
    } else if Self.prose.contains(Self.localName(tag.name)), tag["url"] == nil {
      // With a `url` it is Media RSS's `content`, which has real children.
      openProse = (tag.name, tag["type"] == "xhtml")
    }
  }

  private mutating func close(from depth: Int) {
    while open.count > depth { output += "</\(open.removeLast().written)>".utf8 }
  }

  private mutating func dropUnfinishedItem() {
    guard let depth = open.firstIndex(where: { Self.items.contains(Self.localName($0.name)) })
    else { return }
    output.removeSubrange(open[depth].offset...)
    open.removeSubrange(depth...)
  }

  private mutating func admits(_ name: String) -> Bool {
    Self.isValid(name) && remember(name)
  }

  private mutating func remember(_ name: String) -> Bool {
    if names.count < Self.nameLimit { names.insert(name) }
    return names.contains(name)
  }

  private static func isValid(_ name: String) -> Bool {
    var (colons, startsPart) = (0, true)
    for byte in name.utf8 {
      guard byte.isLetter || !startsPart && (byte.isDigit || byte.isAny(of: ":-_.")) else {
        return false
      }
      startsPart = byte == ":"
      if startsPart { colons += 1 }
    }
    return !startsPart && colons <= 1 && name.utf8.count <= 100
  }
}
