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
}
