extension JSON {
  /// The value as compact JSON in UTF-8.
  package var bytes: [UInt8] {
    var writer = JSONWriter()
    writer.output.reserveCapacity(128)
    writer.write(self)
    return writer.output
  }
}

/// Serialises values into a buffer.
private struct JSONWriter {
  var output: [UInt8] = []

  mutating func write(_ value: JSON) {
    switch value {
    case .null: append("null")
    case .encoded(let bytes): output += bytes
    case .bool(let flag): append(flag ? "true" : "false")
    case .number(let number) where !number.isFinite: append("null")
    case .number(let number): append(Int(exactly: number)?.description ?? number.description)
    case .string(let text): write(text)
    case .array(let elements):
      append(ascii: "[")
      for (index, element) in elements.enumerated() {
        if index > 0 { append(ascii: ",") }
        write(element)
      }
      append(ascii: "]")
    case .object(let members):
      append(ascii: "{")
      for (index, member) in members.enumerated() {
        if index > 0 { append(ascii: ",") }
        write(member.name)
        append(ascii: ":")
        write(member.value)
      }
      append(ascii: "}")
    }
  }

  private mutating func write(_ text: String) {
    append(ascii: "\"")
    for byte in text.utf8 {
      switch byte {
      case UInt8(ascii: "\""), UInt8(ascii: "\\"): output += [UInt8(ascii: "\\"), byte]
      case ..<0x20: append((byte < 0x10 ? "\\u000" : "\\u00") + String(byte, radix: 16))
      default: output.append(byte)
      }
    }
    append(ascii: "\"")
  }

  private mutating func append(_ text: String) {
    output.append(contentsOf: text.utf8)
  }

  private mutating func append(ascii character: Unicode.Scalar) {
    output.append(UInt8(ascii: character))
  }
}
