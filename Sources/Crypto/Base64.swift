import COpenSSL

package enum Base64 {
  /// Spaces and line breaks are ignored. Nil if `text` is not base64.
  package static func decode(_ text: some Sequence<UInt8>) -> [UInt8]? {
    let input = text.filter { $0 > 32 }
    var output = [UInt8](repeating: 0, count: input.count)
    let count = EVP_DecodeBlock(&output, input, Int32(clamping: input.count))
    // OpenSSL gives a zero for each byte of padding.
    let padding = input.suffix(2).count { $0 == UInt8(ascii: "=") }
    return count >= padding ? Array(output.prefix(Int(count) - padding)) : nil
  }

  package static func encode(_ bytes: [UInt8]) -> String {
    var output = [UInt8](repeating: 0, count: (bytes.count + 2) / 3 * 4 + 1)
    let count = EVP_EncodeBlock(&output, bytes, Int32(clamping: bytes.count))
    return String(decoding: output.prefix(Int(count)), as: UTF8.self)
  }

  /// With the alphabet for URLs, and no padding.
  package static func encodeURL(_ bytes: [UInt8]) -> String {
    String(encode(bytes).filter { $0 != "=" }.map { ["+": "-", "/": "_"][$0] ?? $0 })
  }

  package static func decodeURL(_ text: String) -> [UInt8]? {
    let standard = String(text.map { ["-": "+", "_": "/"][$0] ?? $0 })
    return decode((standard + String(repeating: "=", count: -text.utf8.count & 3)).utf8)
  }
}
