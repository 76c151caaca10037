import Core
import Posix

/// Builds the `Element`s of a feed or an OPML file, and closes those that the document leaves open.
final class TreeBuilder {
  private struct OpenElement {
    var element: Element
    /// With the prefix that was written.
    let tagName: String
    /// The parser's depth inside this element.
    let depth: Int
    let namespaces: Namespaces
    /// Tags inside it are HTML that nobody escaped, so they become its text.
    let holdsHTML: Bool
  }

  private static let roots: Set = ["rss", "feed", "rdf", "channel", "opml"]
  private static let pageTags: Set = ["html", "head", "body"]
  private static let items: Set = ["item", "entry"]
  private static let htmlFields: Set = [
    "title", "description", "encoded", "summary", "subtitle", "content",
  ]
  /// Each of these ends an HTML field whose own end tag is missing.
  private static let structuralTags: Set = [
    "item", "entry", "channel", "enclosure", "guid", "pubdate", "description",
  ]
  private static let maxDepth = 64
  private static let maxElements = 500_000

  private var open: [OpenElement] = []
  private var root: Element?
  private var isWebPage = false
  private var parserDepth = 0
  private var elementCount = 0

  /// Nil if the document is neither a feed nor an OPML file.
  static func root(of text: Bytes) throws(Failure) -> Element? {
    guard text.contains(where: { !$0.isSpace }) else { throw Failure("it is empty") }
    let builder = TreeBuilder()
    MarkupParser.parse(text, handle: builder.handle)
    guard !builder.isWebPage else { throw Failure("it is a web page") }
    // An item that was cut off may lack its GUID, and would get the wrong key.
    if let index = builder.open.firstIndex(where: { items.contains($0.tagName.localName) }) {
      builder.open.removeSubrange(index...)
    }
    builder.close(from: 0)
    return builder.root
  }

  private func handle(_ event: MarkupParser.Event) {
    guard root == nil, !isWebPage, elementCount < Self.maxElements else { return }
    switch event {
    case .start(let tag):
      parserDepth += 1
      start(tag)
    case .end(let name):
      end(name)
      parserDepth -= 1
    case .text(let text):
      let isXHTML = open.last?.element["type"] == "xhtml"
      append(isXHTML ? LibXML.escaped(text)[...] : text)
    }
  }

  private func start(_ tag: Tag) {
    if open.isEmpty {
      isWebPage = Self.pageTags.contains(tag.name)
      if Self.roots.contains(tag.name.localName) { push(tag) }
      return
    }
    if open.last?.holdsHTML == true {
      guard Self.structuralTags.contains(tag.name) else { return append(tag.markup) }
      close(from: open.count - 1)
    }
    // Items do not nest, so a new one also ends the last.
    if Self.items.contains(tag.name), let index = open.lastIndex(where: { $0.tagName == tag.name })
    {
      close(from: index)
    }
    push(tag)
    // Written without its final slash, a tag that holds an address would swallow the next fields.
    let needsNoContent = tag["href"] != nil || (tag.name == "enclosure" && tag["url"] != nil)
    if needsNoContent || open.count > Self.maxDepth { close(from: open.count - 1) }
  }

  private func end(_ name: String) {
    if open.last?.depth == parserDepth {
      close(from: open.count - 1)
    } else if open.last?.holdsHTML == true, !LibXML.isVoidElement(name) {
      append(Bytes(text: "</\(name)>"))
    }
  }

  private func push(_ tag: Tag) {
    let namespaces = (open.last?.namespaces ?? Namespaces()).adding(declarationsIn: tag)
    let attributes = tag.attributes.filter { !$0.name.hasPrefix("xmlns") }.map { name, value in
      (name: name.hasPrefix("xml:") ? name : name.localName, value: value)
    }
    // With a `url` it is Media RSS's `content`, which has real children.
    let holdsHTML = Self.htmlFields.contains(tag.name.localName) && tag["url"] == nil
    open.append(
      OpenElement(
        element: Element(name: namespaces.canonicalName(of: tag.name), attributes: attributes),
        tagName: tag.name, depth: parserDepth, namespaces: namespaces, holdsHTML: holdsHTML))
    elementCount += 1
  }

  private func append(_ text: Bytes) {
    if !open.isEmpty { open[open.count - 1].element.content += text }
  }

  /// Closes the open element at `index`, and all inside it.
  private func close(from index: Int) {
    while open.count > index {
      let element = open.removeLast().element
      if open.isEmpty {
        root = element
      } else {
        open[open.count - 1].element.children.append(element)
      }
    }
  }
}

extension Tag {
  /// The tag, written as HTML again.
  fileprivate var markup: Bytes {
    let pairs = attributes.map { " \($0)=\"\(LibXML.escaped(Bytes(text: $1))[...].string)\"" }
    return Bytes(text: "<\(name)\(pairs.joined())>")
  }
}
