package import Wire

/// A description as paragraphs, lists and links, with nothing that can run or load.
package struct RichText: Equatable, Sendable {
  static let maxMarkupBytes = 65536

  /// An array of blocks: `{type: "paragraph" | "heading", spans}` or
  /// `{type: "list", ordered, items: [spans]}`. A span is `{text}`, perhaps with `href` or `time`.
  package var json: JSON
  package var plain: String

  /// `markup` is HTML, or plain text with line breaks.
  package init(markup: String, hiding secrets: FeedSecrets = FeedSecrets()) {
    var blocks = BlockReader.blocks(in: Bytes(text: markup).clipped(to: Self.maxMarkupBytes))
    for index in blocks.indices {
      blocks[index].items = blocks[index].items.map { $0.map(secrets.hidden(in:)) }
    }
    json = .array(blocks.map(\.json))
    plain = blocks.map(\.plain).joined(separator: "\n\n")
  }
}

struct Block {
  enum Kind: Equatable {
    case paragraph, heading
    case list(ordered: Bool)
  }

  let kind: Kind
  /// Only a list has more than one item.
  var items: [[Span]]

  var json: JSON {
    let items = items.map { JSON.array($0.map(\.json)) }
    if case .list(let ordered) = kind {
      return ["type": "list", "ordered": .bool(ordered), "items": .array(items)]
    }
    return ["type": kind == .heading ? "heading" : "paragraph", "spans": items.first ?? .array([])]
  }

  var plain: String { items.map { $0.map(\.text.string).joined() }.joined(separator: "\n") }
}
