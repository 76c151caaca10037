import Core
import Media
import Posix

/// Joins an HLS playlist's segments into one stream. Its calls block.
final class HLSStream: StationStream {
  /// The standard asks a player to start this many segments from the end.
  private static let startSegments = 3
  private static let maxSegmentBytes = 16 << 20
  /// A playlist that gains nothing in this many segments' time has stalled.
  private static let maxIdleSegments = 4.0

  let name: String? = nil
  private let web: StationWeb
  private let address: String
  private var playlist: HLSPlaylist
  private var next: Int
  private var needsHeader = true

  /// `playlist` came from `address`.
  init(_ playlist: HLSPlaylist, at address: String, on web: StationWeb) {
    self.playlist = playlist
    self.address = address
    self.web = web
    next =
      (playlist.hasEnded ? playlist.segments[...] : playlist.segments.suffix(Self.startSegments))
      .first?.number ?? 0
  }

  var isFinite: Bool { playlist.hasEnded }

  func read() throws(Failure) -> (audio: [UInt8], title: String?) {
    guard let segment = try nextSegment() else { return ([], nil) }
    next = segment.number + 1
    let header = exchange(&needsHeader, with: false) ? playlist.header : nil
    var bytes = try header.map(fetch) ?? []
    var audio = try fetch(segment.address)[...]
    // Bare MP3 and AAC have an ID3 tag in front of each segment.
    while let length = Format.id3Length(startingWith: audio) { audio = audio.dropFirst(length) }
    bytes += audio
    guard !bytes.isEmpty else { throw Failure("one of its segments is empty") }
    return (bytes, segment.title)
  }

  private func nextSegment() throws(Failure) -> HLSPlaylist.Segment? {
    var waited = 0.0
    while true {
      if let segment = playlist.segments.first(where: { $0.number >= next }) { return segment }
      if playlist.hasEnded { return nil }
      guard waited < Self.maxIdleSegments * playlist.segmentSeconds else {
        throw Failure("it has stalled")
      }
      try web.wait(seconds: playlist.segmentSeconds / 3)
      waited += playlist.segmentSeconds / 3
      playlist = try HLSPlaylist(String(guessing: fetch(address)))
    }
  }

  private func fetch(_ reference: String) throws(Failure) -> [UInt8] {
    try web.open(web.resolve(reference, against: address)).readAll(limit: Self.maxSegmentBytes)
  }
}
