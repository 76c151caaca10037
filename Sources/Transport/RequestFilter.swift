/// Rewrites the heads of one connection's requests before libwebsockets parses them, because it
/// misreads three things that clients send:
///
/// - It takes `;` in an address for `&`. The filter puts `semicolon` in its place.
/// - A header whose name is the start of one that it knows, such as `X-Auth`, swallows the next line.
///   The filter renames every header that is not needed, from `Name: value` to `Name_:value`.
/// - It answers 403 to an `Upgrade` that it does not know, and cannot decline one to HTTP/2. The
///   filter blanks the value unless it asks for a WebSocket.
///
/// Every change keeps the length, and needs no byte from an earlier read. Bodies pass unchanged.
struct RequestFilter {
  private enum State {
    case requestLine(hasBegun: Bool)
    case name
    /// The colon was overwritten, and takes the place of the next byte.
    case renaming
    case upgrade
    case blanking
    case length
    case value
    case body
  }

  /// Stands for `;` in the path and the query. UTF-8 never uses this byte.
  static let semicolon: UInt8 = 0xFF

  /// Those that Tutti reads, and those that libwebsockets needs.
  private static let neededNames = Set(
    (HTTPRequest.Header.allCases.map(\.rawValue) + [
      "connection", "sec-websocket-key", "sec-websocket-protocol", "sec-websocket-version",
    ]).map { Array($0.utf8) })
  private static let maxNameBytes = 32

  private var state = State.requestLine(hasBegun: false)
  /// In lower case.
  private var name: [UInt8] = []
  private var bodyBytesLeft = 0

  /// The next byte starts a request.
  var isBetweenRequests: Bool {
    switch state {
    case .requestLine(let hasBegun): !hasBegun
    case .body: bodyBytesLeft == 0
    default: false
    }
  }

  mutating func rewrite(_ bytes: UnsafeMutableRawBufferPointer) {
    var index = 0
    while index < bytes.count {
      if case .body = state {
        let count = min(bodyBytesLeft, bytes.count - index)
        index += count
        bodyBytesLeft -= count
        if bodyBytesLeft == 0 { state = .requestLine(hasBegun: false) }
      } else {
        bytes[index] = rewritten(bytes[index])
        index += 1
      }
    }
  }

  private mutating func rewritten(_ byte: UInt8) -> UInt8 {
    let character = Unicode.Scalar(byte)
    switch (state, character) {
    case (_, "\n"): endLine()
    case (.renaming, _):
      state = .value
      return UInt8(ascii: ":")
    case (_, "\r"), (.value, _), (.body, _), (.upgrade, " "): break
    case (.requestLine, _):
      state = .requestLine(hasBegun: true)
      if character == ";" { return Self.semicolon }
    case (.name, ":"):
      state = stateAfterName
      if case .renaming = state { return UInt8(ascii: "_") }
    case (.name, _):
      let isCapital = ("A"..."Z").contains(character)
      if name.count < Self.maxNameBytes { name.append(isCapital ? byte | 0x20 : byte) }
    case (.upgrade, "w"), (.upgrade, "W"): state = .value
    case (.upgrade, "\t"): return UInt8(ascii: " ")
    case (.upgrade, _), (.blanking, _):
      state = .blanking
      return UInt8(ascii: " ")
    case (.length, "0"..."9"):
      bodyBytesLeft = min(bodyBytesLeft, .max / 100) * 10 + Int(byte - UInt8(ascii: "0"))
    case (.length, _): break
    }
    return byte
  }

  private var stateAfterName: State {
    if name.elementsEqual("upgrade".utf8) { return .upgrade }
    // As in `HTTPConnection`, the first of several lengths counts.
    if name.elementsEqual("content-length".utf8), bodyBytesLeft == 0 { return .length }
    return Self.neededNames.contains(name) ? .value : .renaming
  }

  private mutating func endLine() {
    switch state {
    case .requestLine(hasBegun: false): break
    case .name where name.isEmpty: state = .body
    default: state = .name
    }
    name.removeAll(keepingCapacity: true)
  }
}
