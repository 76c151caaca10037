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
  /// In bytes. A link is repeated in each block that it spans, so links could outgrow the markup.
  private static let linkLimit = 131_072

  private var blocks: [Block] = []
  private var spans: [Span] = []
  private var isHeading = false
  /// Whether each open list is ordered. Inner lists join the outermost.
  private var lists: [Bool] = []
  private var continuesList = false
  private var href: String?
  private var linkBytes = 0
  private var pendingBreaks = 0
  private var pendingSpace = false

  static func blocks(in markup: Bytes) -> [Block] {
    var (reader, scanner, names) = (BlockReader(), TagScanner(markup), Set<String>())
    while let token = scanner.next() {
      if case .tag(let tag) = token { names.insert(tag.name) }
    }
    // Text with a link or two in it still relies on its line breaks.
    let keepsLines = names.isDisjoint(with: breaks)
    if names.isDisjoint(with: known), markup.index(of: "</") == nil {
      reader.add(markup, keepingLines: true)
    } else {
      scanner = TagScanner(markup)
      while let token = scanner.next() {
        switch token {
        case .text(let text), .cdata(let text): reader.add(text, keepingLines: keepsLines)
        case .tag(let tag) where hidden.contains(tag.name):
          if !tag.isEnd, !tag.isSelfClosing { scanner.skipRawText(of: tag.name) }
        case .tag(let tag): reader.add(tag)
        }
      }
    }
    reader.endBlock()
    return reader.blocks
  }

  private mutating func add(_ tag: Tag) {
    switch tag.name {
    case "a": href = tag.isEnd ? nil : tag["href"].flatMap { Span.link($0) }
    case "br": pendingBreaks += 1
    case "td", "th": pendingSpace = true
    case "ul", "ol":
      endBlock()
      if tag.isEnd { _ = lists.popLast() } else { lists.append(tag.name == "ol") }
      if lists.isEmpty { continuesList = false }
    case "li": endBlock()
    case _ where !Self.breaks.contains(tag.name): break
    case _ where !lists.isEmpty: pendingBreaks = 1
    default:
      endBlock()
      isHeading = !tag.isEnd && Self.headings.contains(tag.name)
    }
  }

  private mutating func add(_ text: Bytes, keepingLines: Bool) {
    var previous: Unicode.Scalar = " "
    for scalar in Entity.decoding(text).string.unicodeScalars {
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
    (pendingBreaks, pendingSpace) = (0, false)
    if spans.last?.href != href { linkBytes += href?.utf8.count ?? 0 }
    if linkBytes > Self.linkLimit { href = nil }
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
