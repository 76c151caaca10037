import Core
import Posix

/// An XML element. Its name is in lower case, after the prefix that `Namespaces` gives it.
struct Element {
  let name: String
  var attributes: [(name: String, value: String)] = []
  var content: [UInt8] = []
  var children: [Element] = []

  /// Nil if the document is neither a feed nor an OPML file.
  static func root(of bytes: [UInt8], contentType: String?) throws(Failure) -> Element? {
    try TreeBuilder.root(of: DocumentText.utf8(from: bytes, contentType: contentType))
  }

  /// The trimmed content, or nil if it is blank.
  var text: Bytes? {
    let text = content[...].trimmed
    return text.isEmpty ? nil : text
  }

  subscript(attribute: String) -> String? { attributes.first { $0.name == attribute }?.value }

  func all(_ name: String) -> [Element] { children.filter { $0.name == name } }

  /// The first value that `read` gets from a child, trying the children named in `names` in order.
  func first<Value>(_ names: String..., as read: (Element) -> Value?) -> Value? {
    for name in names {
      for child in children where child.name == name {
        if let value = read(child) { return value }
      }
    }
    return nil
  }

  /// The base for relative addresses in this element. `outer` is the parent's base.
  func base(within outer: String?) -> String? {
    self["xml:base"].flatMap { WebAddress.resolve($0, against: outer) }.flatMap(WebAddress.base)
      ?? outer
  }

  /// The address in `href`, `url` or the text.
  func address(within outer: String?) -> String? {
    (self["href"] ?? self["url"] ?? text?.string).flatMap {
      WebAddress.resolve($0, against: base(within: outer))
    }
  }
}
