import Addresses
import Core
import Wire

/// A run of text, which may lead to a page or to a place in the episode.
struct Span {
  var text: Bytes
  var href: String?
  /// In seconds.
  var time: Int?

  /// An http, https or mailto link, without any user or password. Nil for a relative link, because
  /// resolving it would reveal a private feed's address.
  static func link(_ reference: String) -> String? {
    let text = Bytes(text: reference).trimmed
    if WebAddress.scheme(of: text) == "mailto" {
      return "mailto:" + text.dropFirst("mailto:".utf8.count).escapedForRequestLine
    }
    let absolute = text.begins(with: "www.") ? "https://" + text.string : reference
    return WebAddress.resolve(absolute, against: nil).map {
      WebAddress.withoutCredentials($0) + text.drop { $0 != "#" }.escapedForRequestLine
    }
  }

  var json: JSON {
    if let time { return ["text": .string(text.string), "time": JSON(time)] }
    if let href { return ["text": .string(text.string), "href": .string(href)] }
    return ["text": .string(text.string)]
  }

  /// This span, split around its bare addresses and timestamps.
  var withLinksAndTimes: [Span] {
    if href != nil {
      // A link that reads as a timestamp leads to the publisher's player; ours seeks instead.
      let stamp = Timestamp.span(at: text.startIndex, in: text)
      if let stamp, stamp.text.count == text.count { return [stamp] }
      guard WebAddress.scheme(of: text)?.hasPrefix("http") == true else { return [self] }
      return [Span(text: Bytes(text: WebAddress.withoutCredentials(text.string)), href: href)]
    }
    var spans: [Span] = []
    var start = text.startIndex
    var index = text.startIndex
    while index < text.endIndex {
      guard var found = bareLink(at: index) ?? Timestamp.span(at: index, in: text) else {
        index = text[index...].firstIndex { !$0.isAlphanumeric }.map { $0 + 1 } ?? text.endIndex
        continue
      }
      if start < index { spans.append(Span(text: text[start..<index])) }
      index = found.text.endIndex
      start = index
      found.text = Bytes(text: WebAddress.withoutCredentials(found.text.string))
      spans.append(found)
    }
    return start < text.endIndex ? spans + [Span(text: text[start...])] : spans
  }

  /// The address written as text at `index`. The span has no `href` if the address is invalid.
  private func bareLink(at index: Int) -> Span? {
    let rest = text[index...]
    guard rest.begins(with: "http://") || rest.begins(with: "https://") || rest.begins(with: "www.")
    else { return nil }
    var address = rest.prefix { !$0.isSpace && !$0.isAny(of: "<>\"") }
    var unopened = address.count { $0 == ")" } - address.count { $0 == "(" }
    // Punctuation at the end belongs to the sentence.
    while let last = address.last, last.isAny(of: ".,;:!?']") || (last == ")" && unopened > 0) {
      if last == ")" { unopened -= 1 }
      address = address.dropLast()
    }
    return Span(text: address, href: Self.link(address.string))
  }
}
