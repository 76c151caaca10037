import CCurl
import Core

package enum PercentCoding {
  /// Escapes each byte that `isKept` refuses. Letters, digits and `-._~` are never escaped.
  package static func encode(
    _ bytes: some Sequence<UInt8>, keeping isKept: (UInt8) -> Bool = { _ in false }
  ) -> String {
    var output: [UInt8] = []
    for byte in bytes {
      if isKept(byte) {
        output.append(byte)
      } else if let escaped = curl_easy_escape(nil, [CChar(truncatingIfNeeded: byte)], 1) {
        output += String(cString: escaped).utf8
        curl_free(escaped)
      }
    }
    return String(decoding: output, as: UTF8.self)
  }

  /// A percent sign without two hexadecimal digits stands for itself, as it does on the page.
  package static func decode(_ bytes: some Collection<UInt8>) -> [UInt8] {
    // libcurl takes a length of 0 to mean a C string.
    guard let inputCount = Int32(exactly: bytes.count), inputCount > 0 else { return [] }
    var count: Int32 = 0
    let decoded = curl_easy_unescape(
      nil, bytes.map(CChar.init(truncatingIfNeeded:)), inputCount, &count)
    defer { curl_free(decoded) }
    return Array(UnsafeRawBufferPointer(start: decoded, count: Int(count)))
  }
}

extension Sequence<UInt8> {
  /// Escapes spaces, control characters and all that is not ASCII. Real addresses hold them, and a
  /// request line cannot. `CURLU_URLENCODE` would write a space in a query as a plus sign.
  package var escapedForRequestLine: String { PercentCoding.encode(self, keeping: \.isVisible) }
}
