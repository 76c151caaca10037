/// Flattens HTML or plain text into blocks. It builds no tree, so depth costs nothing.
struct BlockReader {
  private static let headings: Set = ["h1", "h2", "h3", "h4", "h5", "h6"]
  private static let breaks = headings.union([
    "p", "div", "br", "hr", "ul", "ol", "li", "dl", "dt", "dd", "blockquote", "pre", "table", "tr",
    "section", "article", "figure",
  ])
  private static let hidden: Set = [
    "script", "style", "iframe", "object", "svg", "template", "noscript", "title", "textarea",
    "audio", "video",
  ]
  private static let known = breaks.union(hidden).union([
    "a", "b", "i", "u", "em", "strong", "span", "font", "img", "embed",
  ])
  /// A link is repeated in each block that it spans, so links could outgrow the markup.
  private static let maxLinkBytes = 131_072

  private var blocks: [Block] = []
  private var spans: [Span] = []
  private var isHeading = false
  /// How many hidden elements are open.
  private var hiddenDepth = 0
  /// Whether each open list is ordered. Inner lists join the outermost.
  private var lists: [Bool] = []
  private var continuesList = false
  private var href: String?
  private var linkBytes = 0
  private var pendingBreaks = 0
  private var pendingSpace = false

  static func blocks(in markup: Bytes) -> [Block] {
    let events = MarkupParser.events(inFragment: markup)
    var names: Set<String> = []
    for case .start(let tag) in events { names.insert(tag.name) }
    var reader = BlockReader()
    if names.isDisjoint(with: known), markup.index(of: "</") == nil {
      reader.add(MarkupParser.resolvingEntities(in: markup), keepingLines: true)
    } else {
      // Text with a link or two in it still relies on its line breaks.
      let keepsLines = names.isDisjoint(with: breaks)
      for event in events { reader.add(event, keepingLines: keepsLines) }
    }
    reader.endBlock()
    return reader.blocks
  }

  private mutating func add(_ event: MarkupParser.Event, keepingLines: Bool) {
    switch event {
    case .start(let tag) where Self.hidden.contains(tag.name): hiddenDepth += 1
    case .end(let name) where Self.hidden.contains(name): hiddenDepth -= 1
    case _ where hiddenDepth > 0: break
    case .start(let tag) where tag.name == "a": href = tag["href"].flatMap(Span.link)
    case .start(let tag): addBoundary(of: tag.name, isEnd: false)
    case .end(let name): addBoundary(of: name, isEnd: true)
    case .text(let text): add(text, keepingLines: keepingLines)
    }
  }

  private mutating func addBoundary(of element: String, isEnd: Bool) {
    switch element {
    case "a": href = nil
    case "br": if !isEnd { pendingBreaks += 1 }
    case "td", "th": pendingSpace = true
    case "ul", "ol":
      endBlock()
      if isEnd { _ = lists.popLast() } else { lists.append(element == "ol") }
      if lists.isEmpty { continuesList = false }
    case "li": endBlock()
    case _ where !Self.breaks.contains(element): break
    case _ where !lists.isEmpty: pendingBreaks = 1
    default:
      endBlock()
      isHeading = !isEnd && Self.headings.contains(element)
    }
  }

  private mutating func add(_ text: Bytes, keepingLines: Bool) {
    var previous: Unicode.Scalar = " "
    for scalar in text.string.unicodeScalars {
      defer { previous = scalar }
      switch scalar.value {
      case 10 where keepingLines, 13 where keepingLines:
        if scalar == "\r" || previous != "\r" { pendingBreaks += 1 }
      case 0...0x20, 0x7F...0xA0, 0x2028, 0x2029: pendingSpace = true
      // These would reverse the text around them.
      case 0x202A...0x202E, 0x2066...0x2069: break
      default: append(scalar)
      }
    }
  }

  private mutating func append(_ scalar: Unicode.Scalar) {
    if pendingBreaks > 1, lists.isEmpty { endBlock() }
    if !spans.isEmpty, pendingBreaks > 0 || pendingSpace {
      append(pendingBreaks > 0 ? "\n" : " ", href: spans.last?.href == href ? href : nil)
    }
    pendingBreaks = 0
    pendingSpace = false
    if spans.last?.href != href { linkBytes += href?.utf8.count ?? 0 }
    if linkBytes > Self.maxLinkBytes { href = nil }
    append(scalar, href: href)
  }

  private mutating func append(_ scalar: Unicode.Scalar, href: String?) {
    if spans.isEmpty || spans.last?.href != href { spans.append(Span(text: [], href: href)) }
    spans[spans.count - 1].text += scalar.utf8
  }

  private mutating func endBlock() {
    guard !spans.isEmpty else { return }
    let item = spans.flatMap(\.withLinksAndTimes)
    spans = []
    if continuesList {
      blocks[blocks.count - 1].items.append(item)
    } else {
      let kind = lists.first.map(Block.Kind.list) ?? (isHeading ? .heading : .paragraph)
      blocks.append(Block(kind: kind, items: [item]))
      continuesList = !lists.isEmpty
    }
  }
}
