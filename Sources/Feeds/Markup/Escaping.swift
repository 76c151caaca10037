extension [UInt8] {
  /// Appends XML text that reads as `text`, or as what its entities stand for.
  mutating func appendEscaped(_ text: Bytes, keepingEntities: Bool) {
    var (copied, index) = (text.startIndex, text.startIndex)
    while index < text.endIndex {
      let byte = text[index]
      let startsEntity = keepingEntities && byte == "&"
      // Most of a large feed is escaped properly, and is copied in long runs.
      guard byte == "&" || byte == "<" || byte == ">" || byte == "\"",
        !(startsEntity && text[index...].beginsWithXMLEntity)
      else {
        index += 1
        continue
      }
      self += text[copied..<index]
      let entity = startsEntity ? Entity(startOf: text[index...]) : nil
      switch entity?.scalar ?? Unicode.Scalar(byte) {
      case "&": self += "&amp;".utf8
      case "<": self += "&lt;".utf8
      case ">": self += "&gt;".utf8
      case "\"": self += "&quot;".utf8
      case let scalar: self += scalar.utf8
      }
      index += entity?.length ?? 1
      copied = index
    }
    self += text[copied...]
  }
}

extension ArraySlice<UInt8> {
  fileprivate var beginsWithXMLEntity: Bool {
    begins(with: "&lt;") || begins(with: "&gt;") || begins(with: "&amp;") || begins(with: "&quot;")
  }
}
