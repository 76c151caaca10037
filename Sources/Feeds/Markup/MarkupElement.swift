import Core

/// A start tag and the text right after it. That is enough to read a flat list, such as a playlist,
/// however badly its tags are nested.
package struct MarkupElement {
  private let tag: Tag
  private var content = Bytes()

  /// In lower case, and without a prefix.
  package var name: String { tag.name.localName }
  package var line: Int { tag.line }
  package var text: String { content.trimmed.string }

  /// `attribute` is in lower case.
  package subscript(attribute: String) -> String? { tag[attribute] }

  package static func each(in bytes: [UInt8], visit: (MarkupElement) -> Void) {
    var open: MarkupElement?
    withoutActuallyEscaping(visit) { visit in
      MarkupParser.parse(DocumentText.utf8(from: bytes, contentType: nil)) { event in
        if case .text(let text) = event {
          open?.content += text
          return
        }
        if let element = open.take() { visit(element) }
        if case .start(let tag) = event { open = MarkupElement(tag: tag) }
      }
    }
    // Text that the document's end cut off is not to be trusted.
    if let tag = open?.tag { visit(MarkupElement(tag: tag)) }
  }
}
