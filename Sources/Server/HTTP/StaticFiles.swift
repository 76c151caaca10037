import Core
import Crypto
import Posix
import Relay
import Transport

/// The page, read once at start-up. No request ever touches the disk, so none can block the loop
/// or name a file outside the folder. A relay gets the files from its server.
struct StaticFiles {
  private static let maxFileBytes = 8 << 20
  private static let maxFolderDepth = 8
  private static let types = [
    "html": "text/html; charset=utf-8", "css": "text/css; charset=utf-8",
    "js": "text/javascript; charset=utf-8", "svg": "image/svg+xml", "png": "image/png",
    "json": "application/json", "webmanifest": "application/manifest+json",
  ]
  private static let aliases = [
    "/": "index.html", "/admin": "index.html", "/badges": "badges.html",
    "/speaker": "speaker.html", "/api/openapi.json": "openapi.json",
  ]
  /// In a page, this stands for `version`.
  private static let versionMark = "PAGE_VERSION"

  /// Changes whenever any file does.
  let version: String
  private var files: [String: (type: String, tag: String, body: [UInt8], gzipped: [UInt8]?)] = [:]

  init(_ found: [PageFile]) {
    version = Digest(of: found.map { $0.name + Digest(of: $0.body).shortText }.joined()).shortText
    for file in found {
      guard let type = Self.type(of: Path(file.name)) else { continue }
      let body = type.hasPrefix("text/html") ? stamped(file.body) : file.body
      files[file.name] = (type, "\"\(Digest(of: body).shortText)\"", body, gzipped(body))
    }
  }

  /// With no folder, looks beside the program and above it, as in an install or a checkout.
  static func read(folder: Path?) throws(Failure) -> [PageFile] {
    let ancestors = Process.executable.map { Array(sequence(first: $0, next: \.parent)) } ?? []
    let candidates =
      folder.map { [$0] } ?? ancestors.flatMap { [$0 / "share/tutti/Public", $0 / "Public"] }
    guard let root = candidates.first(where: { (try? File($0 / "room.html")) != nil }) else {
      throw Failure("cannot find the page: give the Public folder's path with --public")
    }
    return try Failure.explaining("cannot read the page in \(root.text.quoted)") {
      () throws(Failure) in
      try Self.read(Path(""), in: root, depth: 0).sorted { $0.name < $1.name }
    }
  }

  func hasFile(for request: HTTPRequest) -> Bool { files[Self.name(for: request)] != nil }

  func response(to request: HTTPRequest) -> HTTPResponse? {
    guard let file = files[Self.name(for: request)] else { return nil }
    let isCurrent =
      request.headers[.ifNoneMatch]?.split(separator: ",").contains { $0.hasSuffix(file.tag) }
      == true
    let packed = request.acceptsGzip ? file.gzipped : nil
    var headers = [
      // The ETag is weak, as it is the same for both encodings.
      ("Content-Type", file.type), ("ETag", "W/" + file.tag), ("Cache-Control", "no-cache"),
      ("Vary", "Accept-Encoding"), ("X-Content-Type-Options", "nosniff"),
    ]
    if packed != nil { headers.append(("Content-Encoding", "gzip")) }
    if file.type.hasPrefix("text/html") || file.type.hasPrefix("image/svg") {
      headers.append(("Referrer-Policy", "no-referrer"))
      headers.append(
        ("Content-Security-Policy", Self.contentPolicy(host: request.headers[.host] ?? "")))
    }
    return HTTPResponse(
      status: isCurrent ? 304 : 200, headers: headers, body: isCurrent ? [] : packed ?? file.body)
  }

  private static func name(for request: HTTPRequest) -> String {
    let parts = request.parts
    let isRoomPage = parts.count == 3 && parts[1] == "r"
    return isRoomPage ? "room.html" : aliases[request.path] ?? String(request.path.dropFirst())
  }

  private static func type(of file: Path) -> String? { types[file.name.stemAndExtension.extension] }

  /// Older Safari does not count a page's own WebSockets as 'self', so its host is named too.
  private static func contentPolicy(host: String) -> String {
    let isPlain =
      !host.isEmpty
      && host.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || ".-:".contains($0)) }
    return [
      "default-src 'none'", "script-src 'self'", "style-src 'self'", "manifest-src 'self'",
      "connect-src 'self'" + (isPlain ? " ws://\(host) wss://\(host)" : ""), "img-src 'self' blob:",
      "media-src blob:", "base-uri 'none'", "form-action 'none'", "frame-ancestors 'none'",
      "require-trusted-types-for 'script'",
    ].joined(separator: "; ")
  }

  private func stamped(_ page: [UInt8]) -> [UInt8] {
    let mark = Self.versionMark.utf8
    guard let start = page.indices.first(where: { page[$0...].starts(with: mark) }) else {
      return page
    }
    return Array(page[..<start] + version.utf8 + page[(start + mark.count)...])
  }

  private static func read(_ folder: Path, in root: Path, depth: Int) throws(Failure)
    -> [PageFile]
  {
    var found: [PageFile] = []
    for name in try Folder.visibleNames(in: root / folder) {
      let relative = folder / name
      if try FileStatus(of: root / relative).isFolder {
        if depth < maxFolderDepth { found += try read(relative, in: root, depth: depth + 1) }
      } else if type(of: name) != nil {
        let body = try File(root / relative).contents(limit: maxFileBytes)
        found.append(PageFile(name: relative.text, body: body))
      }
    }
    return found
  }
}
