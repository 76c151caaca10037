package import Core

/// What a relay needs in order to look like its server: the page, and the rules that apply before a
/// request is passed on.
package struct SiteCopy {
  package let files: [PageFile]
  package let allowedOrigins: [String]
  /// Only those that concern a connection are sent.
  package let limits: Limits

  package init(files: [PageFile], allowedOrigins: [String], limits: Limits) {
    self.files = files
    self.allowedOrigins = allowedOrigins
    self.limits = limits
  }
}

extension SiteCopy: Packable {
  func pack(into packer: inout Packer) {
    packer.put(
      files, allowedOrigins, limits.messageBytes, limits.jsonDepth, limits.handshakeSeconds)
  }

  init(from unpacker: inout Unpacker) throws(Malformed) {
    files = try unpacker.take()
    allowedOrigins = try unpacker.take()
    var limits = Limits()
    limits.messageBytes = try unpacker.take()
    limits.jsonDepth = try unpacker.take()
    limits.handshakeSeconds = try unpacker.take()
    self.limits = limits
  }
}

package struct PageFile {
  /// Its path within the page's folder.
  package let name: String
  package let body: [UInt8]

  package init(name: String, body: [UInt8]) {
    self.name = name
    self.body = body
  }
}

extension PageFile: Packable {
  func pack(into packer: inout Packer) { packer.put(name, body[...]) }

  init(from unpacker: inout Unpacker) throws(Malformed) {
    try self.init(name: unpacker.take(), body: Array(Blob(from: &unpacker)))
  }
}
