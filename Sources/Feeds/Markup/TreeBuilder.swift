import CXML2
import Core

/// Builds `Element`s from libxml2's SAX events. It has no handlers for DTDs or entities, so
/// nothing can be declared, expanded or loaded.
final class TreeBuilder {
  private typealias Text = UnsafePointer<xmlChar>

  /// libxml2 must be set up once before threads use it.
  private static let setUp: Void = xmlInitParser()

  private var open = [Element(name: "")]
  /// By the addresses of the URI and the prefix, which libxml2 keeps unique while it parses.
  private var prefixes: [[Text?]: String] = [:]

  /// `xml` comes from `XMLRepair`, which bounds its depth.
  static func root(of xml: [UInt8]) -> Element? {
    setUp
    guard let size = Int32(exactly: xml.count) else { return nil }
    let builder = TreeBuilder()
    xml.withUnsafeBytes { buffer in
      let start = buffer.bindMemory(to: CChar.self).baseAddress
      guard let parser = xmlCreateMemoryParserCtxt(start, size) else { return }
      defer { xmlFreeParserCtxt(parser) }
      // HUGE lifts a limit of 10 MB on one text, which pictures pasted into notes can pass.
      let options = [XML_PARSE_NONET, XML_PARSE_RECOVER, XML_PARSE_HUGE]
      xmlCtxtUseOptions(parser, options.reduce(0) { $0 | Int32($1.rawValue) })
      parser.pointee.sax.pointee = handler
      parser.pointee.userData = Unmanaged.passUnretained(builder).toOpaque()
      xmlParseDocument(parser)
    }
    return builder.open[0].children.first
  }

  private static var handler: xmlSAXHandler {
    var handler = xmlSAXHandler()
    handler.initialized = XML_SAX2_MAGIC
    // Without this, complaints such as an undeclared prefix are printed.
    handler.serror = { _, _ in }
    handler.startElementNs = { context, name, prefix, uri, _, _, count, _, attributes in
      let fields = UnsafeBufferPointer(start: attributes, count: Int(count) * 5)
      TreeBuilder.of(context)?.start(name, prefix: prefix, uri: uri, attributeFields: fields)
    }
    handler.endElementNs = { context, _, _, _ in TreeBuilder.of(context)?.end() }
    handler.characters = { context, text, count in
      TreeBuilder.of(context)?.append(UnsafeBufferPointer(start: text, count: Int(count)))
    }
    handler.cdataBlock = handler.characters
    handler.ignorableWhitespace = handler.characters
    return handler
  }

  private static func of(_ context: UnsafeMutableRawPointer?) -> TreeBuilder? {
    context.map { Unmanaged.fromOpaque($0).takeUnretainedValue() }
  }

  private func string(_ text: Text?) -> String? { text.map { String(cString: $0) } }

  /// An attribute is five fields: name, prefix, URI, and the start and end of its value.
  private func start(
    _ name: Text?, prefix: Text?, uri: Text?, attributeFields fields: UnsafeBufferPointer<Text?>
  ) {
    let known =
      prefixes[[uri, prefix]] ?? Namespace.prefix(uri: string(uri), written: string(prefix))
    prefixes[[uri, prefix]] = known
    var element = Element(name: known + (string(name) ?? ""))
    for index in stride(from: 0, to: fields.count, by: 5) {
      guard let name = string(fields[index]), let start = fields[index + 3],
        let end = fields[index + 4]
      else { continue }
      // With entity substitution off, libxml2 hands over each ampersand as "&#38;".
      let value = Entity.decoding(Bytes(UnsafeBufferPointer(start: start, count: end - start)))
      element.attributes.append(
        (string(fields[index + 1]) == "xml" ? "xml:" + name : name, value.trimmed.string))
    }
    open.append(element)
  }

  private func append(_ text: UnsafeBufferPointer<xmlChar>) {
    open[open.count - 1].content.append(contentsOf: text)
  }

  private func end() {
    guard open.count > 1 else { return }
    let element = open.removeLast()
    open[open.count - 1].children.append(element)
  }
}
