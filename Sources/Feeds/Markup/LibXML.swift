import CXML2

/// The uses of libxml2 besides `MarkupParser`.
enum LibXML {
  /// libxml2 must be initialised once before threads use it.
  private static let initialisation: Void = xmlInitParser()

  /// Call it before each parse. It keeps libxml2 from printing errors, a setting of each thread.
  static func setUp() {
    initialisation
    xmlSetStructuredErrorFunc(nil) { _, _ in }
  }

  /// `text` as the content of an element, or of an attribute in double quotes.
  static func escaped(_ text: Bytes) -> [UInt8] {
    guard let escaped = xmlEncodeSpecialChars(nil, Array(text) + [0]) else { return [] }
    defer { tutti_xml_free(escaped) }
    return Array(UnsafeBufferPointer(start: escaped, count: Int(xmlStrlen(escaped))))
  }

  /// Whether HTML writes this element without an end tag, as it does `br`.
  static func isVoidElement(_ name: String) -> Bool { htmlTagLookup(name)?.pointee.empty == 1 }

  /// The encoding that the XML parser finds in a document's declaration or its first bytes.
  static func encoding(ofXML document: Bytes) -> String? {
    setUp()
    let start = document.prefix(256).map(CChar.init(truncatingIfNeeded:))
    return start.withUnsafeBufferPointer { start in
      guard let parser = xmlCreateMemoryParserCtxt(start.baseAddress, Int32(start.count)) else {
        return nil
      }
      defer { xmlFreeParserCtxt(parser) }
      guard let callbacks = parser.pointee.sax else { return nil }
      callbacks.pointee = xmlSAXHandler()
      xmlCtxtUseOptions(parser, Int32(XML_PARSE_RECOVER.rawValue | XML_PARSE_NONET.rawValue))
      // This runs just after the declaration. Stopping there keeps the parser away from any DTD.
      callbacks.pointee.startDocument = { reference in
        guard let parser = reference?.assumingMemoryBound(to: xmlParserCtxt.self) else { return }
        // libxml2 has a decoder for every encoding but UTF-8.
        let decoder = parser.pointee.input?.pointee.buf?.pointee.encoder?.pointee.name
        let name =
          decoder.map { String(cString: $0) } ?? parser.pointee.encoding.map { _ in "UTF-8" }
        parser.pointee._private?.assumingMemoryBound(to: String?.self).pointee = name
        xmlStopParser(parser)
      }
      var name: String?
      withUnsafeMutablePointer(to: &name) { name in
        parser.pointee._private = UnsafeMutableRawPointer(name)
        xmlParseDocument(parser)
      }
      return name
    }
  }
}
