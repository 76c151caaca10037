import Glibc

/// A file's name as the kernel has it: bytes, which need not be UTF-8.
package struct Path: Hashable, Sendable {
  private static let separator = UInt8(ascii: "/")

  package let bytes: [UInt8]

  package init(bytes: [UInt8]) {
    self.bytes = bytes
  }

  package init(_ text: String) {
    bytes = Array(text.utf8)
  }

  package init(cString: UnsafePointer<CChar>) {
    bytes = Array(UnsafeRawBufferPointer(start: cString, count: strlen(cString)))
  }

  /// The path for display. The encoding of each part that is not UTF-8 is guessed.
  package var text: String {
    String(validating: bytes, as: UTF8.self)
      ?? bytes.split(separator: Self.separator, omittingEmptySubsequences: false)
      .map { String(guessing: $0) }.joined(separator: "/")
  }

  package var isAbsolute: Bool { bytes.first == Self.separator }

  package var name: Path {
    Path(bytes: Array(bytes.split(separator: Self.separator).last ?? []))
  }

  /// Nil at the root, and for a bare name.
  package var parent: Path? {
    guard let end = bytes.dropLast().lastIndex(of: Self.separator) else { return nil }
    return Path(bytes: Array(bytes[..<max(end, 1)]))
  }

  /// Whether this path lies below `folder`. It compares the names, and does not look at the disk.
  package func isInside(_ folder: Path) -> Bool { bytes.starts(with: (folder / "").bytes) }

  /// The name without its extension, and the extension in lower case.
  package var stemAndExtension: (stem: String, extension: String) {
    let text = name.text
    guard let dot = text.dropFirst().lastIndex(of: ".") else { return (text, "") }
    return (String(text[..<dot]), text[dot...].dropFirst().lowercased())
  }

  package static func / (folder: Path, child: Path) -> Path {
    let needsSeparator = !folder.bytes.isEmpty && folder.bytes.last != separator
    return Path(bytes: folder.bytes + (needsSeparator ? [separator] : []) + child.bytes)
  }

  package static func / (folder: Path, child: String) -> Path { folder / Path(child) }

  /// As a C string, for one call.
  package var terminated: [CChar] { bytes.map(CChar.init(truncatingIfNeeded:)) + [0] }
}
