import Glibc
import Posix

/// An HTTP server on the loopback address, which answers one request on each connection.
final class MockServer: Sendable {
  struct Request {
    /// How many came before it.
    let index: Int
    let path: String
    let headers: [String: String]

    var rangeStart: Int? { headers["range"].flatMap { Int($0.dropFirst(6).dropLast()) } }
  }

  struct Reply {
    var status = 200
    var headers: [String] = []
    var body: [UInt8] = []
    var statesLength = true
    /// Only so many bytes of the body are sent.
    var cut = Int.max
    /// The connection stays open afterwards.
    var hangs = false

    static func redirect(_ status: Int, to location: String) -> Reply {
      Reply(status: status, headers: ["Location: \(location)"])
    }

    /// As a server that knows ranges would send `file`.
    static func part(of file: [UInt8], for request: Request, tag: String? = nil, cut: Int = .max)
      -> Reply
    {
      let headers = tag.map { ["ETag: \($0)"] } ?? []
      guard let start = request.rangeStart else {
        return Reply(headers: headers, body: file, cut: cut)
      }
      guard start < file.count else { return Reply(status: 416) }
      let range = "Content-Range: bytes \(start)-\(file.count - 1)/\(file.count)"
      return Reply(status: 206, headers: headers + [range], body: Array(file[start...]), cut: cut)
    }
  }

  let host: String
  private let log = Lock<[Request]>([])

  var address: String { "http://\(host)" }
  var requests: [Request] { log.withLock { $0 } }

  init(_ answer: @escaping @Sendable (Request) -> Reply) throws {
    let listener = socket(AF_INET, Int32(SOCK_STREAM.rawValue), 0)
    var local = sockaddr_in()
    local.sin_family = sa_family_t(AF_INET)
    local.sin_addr.s_addr = INADDR_LOOPBACK.bigEndian
    var size = socklen_t(MemoryLayout<sockaddr_in>.size)
    let isListening = withUnsafeMutableBytes(of: &local) {
      let name = $0.bindMemory(to: sockaddr.self).baseAddress
      return bind(listener, name, size) == 0 && getsockname(listener, name, &size) == 0
        && listen(listener, 16) == 0
    }
    guard isListening else { throw Failure.last }
    host = "127.0.0.1:\(local.sin_port.bigEndian)"
    try WorkerThread().run {
      while true {
        let connection = accept(listener, nil, nil)
        let reply = self.readRequest(from: connection).map(answer)
        Self.send(reply ?? Reply(status: 400), to: connection)
      }
    }
  }

  private func readRequest(from connection: Int32) -> Request? {
    var bytes: [UInt8] = []
    var byte = UInt8(0)
    while bytes.suffix(4) != [13, 10, 13, 10] {
      guard read(connection, &byte, 1) == 1 else { return nil }
      guard !bytes.isEmpty || byte == UInt8(ascii: "G") else { return nil }
      bytes.append(byte)
    }
    let lines = String(decoding: bytes, as: UTF8.self).split(separator: "\r\n")
    var headers: [String: String] = [:]
    for line in lines.dropFirst() {
      let name = line.prefix { $0 != ":" }
      headers[name.lowercased()] = String(line.dropFirst(name.count + 2))
    }
    let path = String(lines[0].split(separator: " ")[1])
    return log.withLock {
      $0.append(Request(index: $0.count, path: path, headers: headers))
      return $0.last
    }
  }

  private static func send(_ reply: Reply, to connection: Int32) {
    let length = reply.statesLength ? ["Content-Length: \(reply.body.count)"] : []
    let lines = ["HTTP/1.1 \(reply.status) Mock", "Connection: close"] + length + reply.headers
    let bytes = Array((lines.joined(separator: "\r\n") + "\r\n\r\n").utf8)
    let whole = bytes + reply.body.prefix(reply.cut)
    Glibc.send(connection, whole, whole.count, Int32(MSG_NOSIGNAL))
    if !reply.hangs { close(connection) }
  }
}
