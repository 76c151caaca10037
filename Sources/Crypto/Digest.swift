import COpenSSL

/// A SHA-256 hash. Keys are looked up by their hashes, so a lookup's timing tells nothing about a
/// key.
package struct Digest: Hashable, Sendable {
  package let bytes: [UInt8]

  /// A hash that was made earlier.
  package init(bytes: [UInt8]) {
    self.bytes = bytes
  }

  package init(of data: [UInt8]) {
    var bytes = [UInt8](repeating: 0, count: 32)
    let status = EVP_Digest(data, data.count, &bytes, nil, EVP_sha256(), nil)
    precondition(status == 1, "OpenSSL cannot hash, so no key could be checked")
    self.bytes = bytes
  }

  package init(of text: String) {
    self.init(of: Array(text.utf8))
  }

  package func text(length: Int) -> String { String(shortText.prefix(length)) }

  /// 80 bits of the hash as text, for use as a name.
  package var shortText: String { String(base32: bytes.prefix(16)) }
}
