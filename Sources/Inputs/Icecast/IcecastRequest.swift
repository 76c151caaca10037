import Addresses
import Core
import Crypto
import Posix
import Transport

/// The head of a request from an Icecast source client.
struct IcecastRequest {
  let method: String
  let path: String
  /// Old clients send these and the headers in their system's code page.
  private(set) var query: [String: String] = [:]
  /// By name in lower case.
  private(set) var headers: [String: String] = [:]

  init(_ head: ArraySlice<UInt8>) {
    let lines = head.split { $0 == 10 || $0 == 13 }
    let words = lines.first?.split(separator: 32) ?? []
    let (path, query) = (words.dropFirst().first ?? []).cut(at: "?")
    method = Self.text(words.first ?? [])
    self.path = Self.text(path.percentDecoded[...])
    for pair in (query ?? []).split(separator: UInt8(ascii: "&")) {
      let (name, value) = pair.map { $0 == UInt8(ascii: "+") ? 32 : $0 }[...].cut(at: "=")
      self.query[Self.text(name)] = Self.text((value ?? []).percentDecoded[...])
    }
    for line in lines.dropFirst() {
      let (name, value) = line.cut(at: ":")
      headers[Self.text(name).lowercased()] = Self.text(value ?? [])
    }
  }

  /// From Basic authentication, whatever the user's name, or else a bearer token.
  var password: String? {
    let words = headers["authorization"]?.split(separator: " ") ?? []
    guard words.count == 2 else { return nil }
    guard words[0].lowercased() == "basic" else { return String(words[1]) }
    return Base64.decode(words[1].utf8)?[...].cut(at: ":").tail.map(Self.text)
  }

  /// The room in a mount such as "/live/ROOM". Some programs want an extension on it.
  static func room(ofMount mount: String) -> RoomID? {
    let parts = mount.split(separator: "/")
    return parts.count == 2 && parts[0] == "live"
      ? RoomID(String(parts[1].prefix { $0 != "." })) : nil
  }

  private static func text(_ bytes: ArraySlice<UInt8>) -> String {
    (String(validating: bytes, as: UTF8.self) ?? String(guessing: bytes)).plainLine(limit: 1000)
  }
}

/// Takes the framing out of a body with `Transfer-Encoding: chunked`, as curl sends one.
struct ChunkedBody {
  private var bytesLeft = 0
  private var size = 0
  private var isInExtension = false
  private var hasSize = false
  private(set) var hasEnded = false

  mutating func content(of bytes: ArraySlice<UInt8>) -> [UInt8] {
    var rest = bytes
    var content: [UInt8] = []
    while !hasEnded, let byte = rest.first {
      let part = rest.prefix(bytesLeft)
      content += part
      bytesLeft -= part.count
      rest = rest.dropFirst(max(part.count, 1))
      if part.isEmpty { readSize(byte) }
    }
    return content
  }

  private mutating func readSize(_ byte: UInt8) {
    if byte == 10, hasSize {
      hasEnded = size == 0
      bytesLeft = exchange(&size, with: 0)
      hasSize = false
      isInExtension = false
    } else if let digit = Character(Unicode.Scalar(byte)).hexDigitValue, !isInExtension {
      size = min(size, 1 << 40) * 16 + digit
      hasSize = true
    } else if hasSize {
      isInExtension = true
    }
  }
}
