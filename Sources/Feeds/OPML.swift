package import Posix

/// The list of subscriptions that podcast apps exchange.
package enum OPML {
  package struct Outline: Equatable, Sendable {
    package var title: String
    package var address: String

    package init(title: String, address: String) {
      self.title = title
      self.address = address
    }
  }

  /// The first `limit` distinct feeds, from folders of any depth.
  package static func parse(_ bytes: [UInt8], limit: Int) throws(Failure) -> [Outline] {
    guard let root = try Element.root(of: bytes, contentType: nil) else {
      throw Failure("it is not OPML")
    }
    guard root.name == "opml" else { throw Failure("it is a feed, not a list of feeds") }
    var pending = [root]
    var outlines: [Outline] = []
    var seen: Set<String> = []
    while outlines.count < limit, let element = pending.popLast() {
      pending += element.children.reversed()
      let link =
        element["xmlurl"] ?? (element["type"]?.lowercased() == "rss" ? element["url"] : nil)
      guard let address = link.flatMap(WebAddress.typed), !seen.contains(address) else { continue }
      seen.insert(address)
      let title = [element["text"], element["title"]].compactMap { $0 }.first { !$0.isEmpty }
      outlines.append(Outline(title: String(title: Bytes(text: title ?? "")), address: address))
    }
    return outlines
  }

  package static func write(_ outlines: [Outline]) -> [UInt8] {
    let lines = outlines.map {
      "    <outline type=\"rss\" text=\"\(escaped($0.title))\" xmlUrl=\"\(escaped($0.address))\"/>\n"
    }
    let document = """
      <?xml version="1.0" encoding="UTF-8"?>
      <opml version="2.0">
        <head><title>Tutti podcasts</title></head>
        <body>
      \(lines.joined())  </body>
      </opml>

      """
    return Array(document.utf8)
  }

  private static func escaped(_ text: String) -> String {
    // XML forbids control characters, U+FFFE and U+FFFF, even as references.
    let allowed = text.unicodeScalars.filter { $0 >= " " && $0 != "\u{FFFE}" && $0 != "\u{FFFF}" }
    return LibXML.escaped(Bytes(text: String(allowed)))[...].string
  }
}
