import COpenSSL
package import Core

/// A room's secrets: an invitation for each role, and the key of its MP3 stream.
package struct RoomKeys: Equatable, Sendable {
  package static let roles: [Role] = [.listener, .dj, .host]

  package private(set) var listener: String
  package private(set) var dj: String
  package private(set) var host: String
  /// The stream's key is not an invitation, and opens nothing but the stream.
  package private(set) var stream: String

  package init(
    listener: String = Secret.key(), dj: String = Secret.key(), host: String = Secret.key(),
    stream: String = Secret.key()
  ) {
    self.listener = listener
    self.dj = dj
    self.host = host
    self.stream = stream
  }

  package subscript(role: Role) -> String { role == .listener ? listener : role == .dj ? dj : host }

  package mutating func replaceStreamKey() { stream = Secret.key() }

  package mutating func replace(_ role: Role) {
    switch role {
    case .listener: listener = Secret.key()
    case .dj: dj = Secret.key()
    case .host, .admin: host = Secret.key()
    }
  }
}

/// Makes cryptographically random strings.
package enum Secret {
  /// A new key of 130 random bits.
  package static func key() -> String { text(length: 26) }

  /// Random text, with five bits to a character.
  package static func text(length: Int) -> String { String(base32: bytes(count: length)) }

  static func bytes(count: Int) -> [UInt8] {
    var bytes = [UInt8](repeating: 0, count: count)
    let status = RAND_bytes(&bytes, Int32(count))
    precondition(status == 1, "OpenSSL has no randomness, so no key would be safe")
    return bytes
  }
}

extension String {
  /// Makes one character from the low five bits of each byte. Lower case letters and digits survive
  /// URLs, shells and the chat apps that links are pasted into.
  init(base32 bytes: some Sequence<UInt8>) {
    let alphabet = Array("0123456789abcdefghjkmnpqrstvwxyz".utf8)
    self.init(decoding: bytes.map { alphabet[Int($0 & 31)] }, as: UTF8.self)
  }
}
