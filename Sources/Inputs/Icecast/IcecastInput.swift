import Audio
package import Core
import Rooms
import Runtime
package import Transport

/// Takes Icecast's source protocol, which DJ software speaks. Its requests have bodies without a
/// length, and the method `SOURCE`, so they bypass the web server's parser.
@MainActor
package final class IcecastInput: RawProtocol {
  /// libshout begins with `OPTIONS *`, to ask for TLS.
  package static let starts = ["SOURCE ", "PUT /live/", "GET /admin/metadata", "OPTIONS * "]

  package let requestStarts = IcecastInput.starts
  private let sources: DJSources
  private let limits: Limits

  package init(sources: DJSources, limits: Limits) {
    self.sources = sources
    self.limits = limits
  }

  package func accept(_ connection: any RawConnection) -> any RawConnectionDelegate {
    IcecastConnection(connection, sources: sources, headTime: .seconds(limits.handshakeSeconds))
  }
}

/// One request of a source client: a stream, a title, or a question.
@MainActor
private final class IcecastConnection: RawConnectionDelegate, SourceDelegate {
  private static let maxHeadBytes = 16 * 1024
  /// Closing on unread bytes resets the connection, so a client gets this long to read its answer.
  private static let lingerTime = TimeSpan.milliseconds(500)
  /// Decoding looks at the bytes, so a type only has to be one that could be audio.
  private static let audioTypes = [
    "audio/", "application/ogg", "application/octet", "video/webm", "application/x-www",
  ]

  private unowned let connection: any RawConnection
  private let sources: DJSources
  /// Nil once the head is whole.
  private var head: [UInt8]? = []
  private var source: DJSource?
  private var chunks: ChunkedBody?
  private var bodyBytesLeft = Int.max
  private lazy var closeTimer = sources.scheduler.makeTimer { [unowned self] in connection.close() }

  init(_ connection: any RawConnection, sources: DJSources, headTime: TimeSpan) {
    self.connection = connection
    self.sources = sources
    closeTimer.fire(after: headTime)
  }

  func connectionReceived(_ bytes: [UInt8]) {
    guard let start = head else { return pass(bytes[...]) }
    let all = start + bytes
    guard
      let end = (all.firstRange(of: [13, 10, 13, 10]) ?? all.firstRange(of: [10, 10]))?.upperBound
    else {
      head = all
      if all.count > Self.maxHeadBytes {
        refuse(Refusal(.tooLarge, "The request's head is too large."))
      }
      return
    }
    head = nil
    do { try answer(IcecastRequest(all[..<end])) } catch { refuse(error) }
    pass(all[end...])
  }

  func connectionClosed() {
    closeTimer.close()
    source.take()?.connectionClosed()
  }

  func sourceHasSpace() { connection.setReading(true) }

  func sourceWasEnded(_ refusal: Refusal) {
    source = nil
    connection.close()
  }

  private func answer(_ request: IcecastRequest) throws(Refusal) {
    guard request.method != "OPTIONS" else { return finish(with: "200 OK", "") }
    let isTitle = request.method == "GET" && request.path == "/admin/metadata"
    guard isTitle || ["PUT", "SOURCE"].contains(request.method),
      let room = IcecastRequest.room(ofMount: isTitle ? request.query["mount"] ?? "" : request.path)
    else { throw Refusal(.notFound, "A source's mount is /live/ and the room's id.") }
    guard let password = request.password else {
      throw Refusal(.unauthorized, "Give the user \"source\", and a DJ's key as the password.")
    }
    if isTitle { return try setTitle(request, in: room, password: password) }

    let type = request.headers["content-type"]?.lowercased() ?? "audio/"
    guard Self.audioTypes.contains(where: type.hasPrefix) else {
      throw Refusal(.notAudio, "\(type.quoted) is not MP3, AAC, Ogg or FLAC.")
    }
    source = try sources.connect(
      to: room, password: password, name: request.headers["ice-name"], delegate: self)
    closeTimer.cancel()
    if request.headers["transfer-encoding"]?.lowercased() == "chunked" { chunks = ChunkedBody() }
    bodyBytesLeft =
      request.headers["content-length"].flatMap { Int($0) }.flatMap { $0 > 0 ? $0 : nil } ?? .max
    if request.headers["expect"] != nil {
      connection.write(Array("HTTP/1.1 100 Continue\r\n\r\n".utf8))
    }
    connection.write(Array("HTTP/1.0 200 OK\r\n\r\n".utf8))
  }

  private func setTitle(_ request: IcecastRequest, in room: RoomID, password: String)
    throws(Refusal)
  {
    let caller = try sources.authorize(password, in: room).caller
    try caller.require(.dj, to: "set the title")
    guard let source = sources.connected[room] else {
      throw Refusal(.notFound, "No source is live there.")
    }
    if caller.sender != source.caller.sender {
      try caller.require(.host, to: "title another DJ's source")
    }
    source.item.buffer.setTitle(
      request.query["song"].map(LiveBuffer.Title.init(line:))
        ?? LiveBuffer.Title(artist: request.query["artist"], text: request.query["title"]))
    let reply =
      "<iceresponse><message>Metadata update successful</message><return>1</return></iceresponse>"
    finish(with: "200 OK", reply, type: "text/xml")
  }

  private func pass(_ bytes: ArraySlice<UInt8>) {
    guard let source, !bytes.isEmpty else { return }
    let content = chunks?.content(of: bytes) ?? Array(bytes.prefix(bodyBytesLeft))
    bodyBytesLeft -= content.count
    let hasSpace = source.receive(content)
    if chunks?.hasEnded == true || bodyBytesLeft <= 0 {
      self.source.take()?.connectionClosed()
      connection.close()
    } else if !hasSpace {
      connection.setReading(false)
    }
  }

  /// Source clients know only Icecast's statuses. They take 403 to mean that the mount is busy.
  private func refuse(_ refusal: Refusal) {
    let status =
      switch refusal.code {
      case .unauthorized: "401 Unauthorized"
      case .notFound, .unknownRoom: "404 Not Found"
      case .notAudio: "415 Unsupported Media Type"
      case .tooLarge: "400 Bad Request"
      case .liveInProgress: "403 Mountpoint in use"
      default: "403 Forbidden"
      }
    finish(with: status, refusal.message)
  }

  private func finish(with status: String, _ text: String, type: String = "text/plain") {
    head = nil
    // libshout goes on with PUT only if `Allow` lists that.
    let lines = [
      "HTTP/1.0 \(status)", "Allow: GET, PUT, SOURCE, OPTIONS",
      "Content-Type: \(type); charset=utf-8",
      "X-Content-Type-Options: nosniff", "Content-Length: \(text.utf8.count)", "Connection: close",
    ]
    let challenge = status.hasPrefix("401") ? ["WWW-Authenticate: Basic realm=\"Tutti\""] : []
    connection.write(Array((lines + challenge + ["", text]).joined(separator: "\r\n").utf8))
    closeTimer.fire(after: Self.lingerTime)
  }
}
