import Addresses
import Core
import Feeds
import Fetch
import Library
import Posix

/// A station's sound, however it is sent. Its calls block.
protocol StationStream {
  var name: String? { get }
  /// Its end is the end of the programme, and no fault.
  var isFinite: Bool { get }
  /// The audio is empty only at the end.
  func read() throws(Failure) -> (audio: [UInt8], title: String?)
}

/// Fetches for one station, on that station's thread. Another thread may cancel it.
final class StationWeb: Sendable {
  private static let cancelled = Failure("it was stopped")
  private static let maxPlaylistBytes = 1 << 20
  private static let maxDepth = 4
  /// A playlist's entries are mirrors of one stream.
  private static let maxMirrors = 3

  private let downloader: Downloader
  private let stationAddress: String
  private let state = Lock<(stream: ResponseStream?, isCancelled: Bool)>((nil, false))

  init(for address: String, downloader: Downloader) {
    stationAddress = address
    self.downloader = downloader
  }

  func cancel() { state.withLock { exchange(&$0, with: (nil, true)) }.stream?.cancel() }

  /// Follows playlists until it has found sound.
  func connect() throws(Failure) -> any StationStream { try connect(to: stationAddress, depth: 0) }

  func wait(seconds: Double) throws(Failure) {
    for _ in 0..<Int((seconds * 10).rounded(.up)) {
      guard !state.withLock({ $0.isCancelled }) else { throw Self.cancelled }
      Thread.sleep(nanoseconds: 100_000_000)
    }
  }

  func open(_ address: String) throws(Failure) -> ResponseStream {
    let stream: ResponseStream
    do { stream = try downloader.stream(at: address, headers: ["Icy-MetaData: 1"]) } catch {
      throw Failure(error)
    }
    let isCancelled = state.withLock { state in
      state.stream = stream
      return state.isCancelled
    }
    guard !isCancelled else { throw Self.cancelled }
    return stream
  }

  /// The station's login goes only to the station's own server.
  func resolve(_ reference: String, against base: String) throws(Failure) -> String {
    guard let url = HTTPURL(reference.utf8, base: HTTPURL(base.utf8)) else {
      throw Failure("its playlist names no http or https address")
    }
    return WebAddress.sharingCredentials(url.text, from: stationAddress)
  }

  private func connect(to address: String, depth: Int) throws(Failure) -> any StationStream {
    guard depth < Self.maxDepth else { throw Failure("its playlists lead to no sound") }
    let response = try open(address)
    var start: [UInt8] = []
    while start.count < 16, case let more = try response.readPiece(), !more.isEmpty {
      start += more
    }
    guard let head = response.head, !start.isEmpty else { throw Failure("it sends nothing") }
    // Audio has control characters within its first bytes, and text has none. UTF-16 is known by its
    // byte order mark, as a guess at the encoding takes some audio for that.
    let isUTF16 = start.starts(with: [0xFF, 0xFE]) || start.starts(with: [0xFE, 0xFF])
    let isText = isUTF16 || start.prefix(512).allSatisfy { $0 >= 32 || "\t\r\n".utf8.contains($0) }
    guard isText, head["icy-metaint"] == nil else {
      return PlainStream(response, head: head, start: start)
    }
    let bytes = try start + response.readAll(limit: Self.maxPlaylistBytes)
    var failure = Failure("it is neither sound nor a playlist of streams")
    let text = String(guessing: bytes)
    guard text.firstRange(of: "#EXT-X-") == nil else {
      let playlist = try HLSPlaylist(text)
      guard let choice = playlist.choice else {
        return HLSStream(playlist, at: head.address, on: self)
      }
      return try connect(to: resolve(choice, against: head.address), depth: depth + 1)
    }
    if text.prefix(1024).lowercased().firstRange(of: "<html") != nil {
      throw Failure(
        "it is a web page. Look on it for the address of the stream, or of a .pls or .m3u file")
    }
    let entries = ((try? PlaylistFile(bytes, entryLimit: 1000).texts) ?? []).filter {
      !$0.contains(" ") || $0.hasPrefix("http")
    }
    for entry in entries.prefix(Self.maxMirrors) {
      do { return try connect(to: resolve(entry, against: head.address), depth: depth + 1) } catch {
        failure = error
      }
    }
    throw failure
  }
}

/// A stream that is one response, as Icecast and Shoutcast send it.
private final class PlainStream: StationStream {
  let name: String?
  let isFinite: Bool
  private let response: ResponseStream
  private var titles: ICYReader
  private var unread: [UInt8]

  init(_ response: ResponseStream, head: ResponseStream.Head, start: [UInt8]) {
    self.response = response
    name = head["icy-name"].map { Path(bytes: $0).text }
    isFinite = head.isFinite
    titles = ICYReader(
      interval: head["icy-metaint"].flatMap { Int(String(decoding: $0, as: UTF8.self)) })
    unread = start
  }

  func read() throws(Failure) -> (audio: [UInt8], title: String?) {
    var title: String?
    while true {
      let bytes = unread.isEmpty ? try response.readPiece() : exchange(&unread, with: [])
      let found = titles.read(bytes)
      title = found.title ?? title
      if bytes.isEmpty || !found.audio.isEmpty { return (found.audio, title) }
    }
  }
}

extension ResponseStream {
  fileprivate func readPiece() throws(Failure) -> [UInt8] {
    do { return try read() } catch { throw Failure(error) }
  }

  func readAll(limit: Int) throws(Failure) -> [UInt8] {
    var bytes: [UInt8] = []
    while case let more = try readPiece(), !more.isEmpty {
      bytes += more
      guard bytes.count <= limit else {
        throw Failure("a part of it is larger than \(limit >> 20) MiB")
      }
    }
    return bytes
  }
}

extension Failure {
  /// The code of a station's failure that is the network's, and not the sound's.
  static let unreachable: Int32 = -1
  static let forbiddenAddress: Int32 = -2

  fileprivate init(_ error: FetchError) {
    self.init(
      error.reason, code: error.kind == .forbiddenAddress ? Self.forbiddenAddress : Self.unreachable
    )
  }
}
