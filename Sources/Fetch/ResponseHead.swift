import CCurl
import Core

/// A response's status and headers.
struct ResponseHead {
  /// A valid `Content-Range`, of a file of known length or not.
  struct ContentRange: Equatable {
    let bytes: Range<Int>
    let total: Int?
  }

  private static let maxRetryAfter = 24 * 60 * 60

  var status = 0
  /// Keyed by name in lower case. Values are bytes, because a `Location` need not be UTF-8.
  private(set) var fields: [String: [UInt8]] = [:]

  /// Of several headers with one name, the last counts. Those that list codings add up.
  mutating func add(line: some Collection<UInt8>) {
    guard let colon = line.firstIndex(of: UInt8(ascii: ":")) else { return }
    let name = String(decoding: line[..<colon], as: UTF8.self).lowercased()
    let earlier = name == "content-encoding" ? fields[name].map { $0 + ",".utf8 } : nil
    fields[name] = (earlier ?? []) + Array(line[colon...].dropFirst()).trimmed
  }

  subscript(name: String) -> String? { fields[name].map { String(decoding: $0, as: UTF8.self) } }

  var validators: Validators {
    Validators(entityTag: self["etag"], lastModified: self["last-modified"]).sanitized
  }

  /// A chunked body marks its own end, so a dropped connection cannot be mistaken for the end.
  var isChunked: Bool { self["transfer-encoding"]?.lowercased().hasSuffix("chunked") ?? false }

  /// The host forbids using this response again without asking.
  var isUncacheable: Bool {
    let directives = self["cache-control"]?.lowercased().split { ", \t".contains($0) } ?? []
    return directives.contains { ["no-store", "no-cache", "max-age=0"].contains($0) }
  }

  /// The compressions that the body has had, in order. Hosts put all sorts in `Content-Encoding`,
  /// such as "UTF-8" and "aws-chunked", so only real codings count.
  var codings: [String] {
    let words = self["content-encoding"]?.lowercased().split { ",; \t".contains($0) } ?? []
    return words.map { $0 == "x-gzip" ? "gzip" : String($0) }
      .filter(["gzip", "deflate", "br", "zstd"].contains)
  }

  /// Of the body once it is decompressed, if the head tells.
  var length: Int? {
    isChunked || !codings.isEmpty ? nil : self["content-length"].flatMap(Self.number)
  }

  /// The body is all of what was asked for. With 203, a proxy says that it has passed it on.
  var isWhole: Bool { status == 200 || status == 203 }

  var contentRange: ContentRange? {
    let words = self["content-range"]?.lowercased().split { " =-/".contains($0) } ?? []
    // A range of compressed bytes cannot be decompressed.
    guard codings.isEmpty, words.count == 4, words[0] == "bytes",
      let first = Self.number(words[1]), let last = Self.number(words[2])
    else { return nil }
    let total = Self.number(words[3])
    guard first <= last, last < total ?? .max else { return nil }
    let bytes = first..<last + 1
    return length == nil || length == bytes.count ? ContentRange(bytes: bytes, total: total) : nil
  }

  /// In seconds from `now`, which is in seconds since 1970.
  func retryAfter(now: Int) -> Int? {
    guard let text = self["retry-after"] else { return nil }
    if let seconds = Self.number(text) { return min(seconds, Self.maxRetryAfter) }
    let date = curl_getdate(text, nil)
    return date < 0 ? nil : min(max(date - now, 0), Self.maxRetryAfter)
  }

  /// Digits only. It saturates, so that an absurd number is over every limit.
  private static func number(_ text: some StringProtocol) -> Int? {
    let digits = UInt8(ascii: "0")...UInt8(ascii: "9")
    return !text.isEmpty && text.utf8.allSatisfy(digits.contains) ? Int(text) ?? .max : nil
  }
}
