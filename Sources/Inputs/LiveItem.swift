package import Audio
package import Core
import Crypto
package import Posix

/// One run of a source, an input or a station.
@MainActor
package final class LiveItem {
  package let id: TrackID
  package let buffer: LiveBuffer
  let kind: LiveKind
  /// What is shown while the item has no title, and as its album otherwise.
  let name: String
  /// The bytes that its past may take on disk. Nil until a room plays it.
  var diskBytes: Int?
  private let secret = Secret.key()

  init(id: TrackID? = nil, kind: LiveKind, name: String, buffer: LiveBuffer = LiveBuffer()) {
    self.id = id ?? Self.newID()
    self.kind = kind
    self.name = name
    self.buffer = buffer
  }

  static func newID() -> TrackID { TrackID(TrackID.livePrefix + Secret.text(length: 10)) }

  func track(at position: MediaTime) -> Track {
    let playing = buffer.title(at: position)
    var track = Track(id: id, path: "", title: playing?.title ?? name)
    track.live = kind
    track.artists = playing?.artist.map { [$0] } ?? []
    track.album = playing?.title == nil ? nil : name
    track.hasCover = playing?.cover != nil
    track.pictureKey = key(of: playing?.cover)
    return track
  }

  /// The cover that `key` opens. A room that is behind asks for an earlier one than the newest.
  package func cover(openedBy key: String) -> Path? {
    buffer.covers.first { Digest(of: self.key(of: $0)) == Digest(of: key) }
  }

  private func key(of cover: Path?) -> String {
    Digest(of: secret + (cover?.text ?? "")).text(length: 15)
  }
}

extension LiveBuffer.Title {
  /// From a line such as "Artist - Title". An empty one means that nothing is known.
  init(line: String) {
    let text = line.plainLine()
    guard let dash = text.firstRange(of: " - ") else {
      self.init(artist: nil, text: text)
      return
    }
    self.init(artist: String(text[..<dash.lowerBound]), text: String(text[dash.upperBound...]))
  }

  init(artist: String?, text: String?) {
    let lines = [artist, text].map { $0?.plainLine() }.map { $0?.isEmpty == false ? $0 : nil }
    self.init(artist: lines[0], title: lines[1])
  }
}
